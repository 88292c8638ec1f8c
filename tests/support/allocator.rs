//! An allocator that counts what each thread asks of it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

#[derive(Clone, Copy, Debug)]
pub struct Tally {
    pub allocations: usize,
    pub bytes: usize,
    pub frees: usize,
}

thread_local!(static TALLY: Cell<Tally> = const { Cell::new(Tally { allocations: 0, bytes: 0, frees: 0 }) });

/// A test binary installs it with `#[global_allocator]`.
pub struct Counting;

// SAFETY: it passes each call on to the system allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let tally = TALLY.get();
        TALLY.set(Tally {
            allocations: tally.allocations + 1,
            bytes: tally.bytes.wrapping_add(layout.size()),
            ..tally
        });
        // SAFETY: the caller's promise is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        TALLY.set(Tally { frees: TALLY.get().frees + 1, ..TALLY.get() });
        // SAFETY: the caller's promise is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

pub fn tally<R>(work: impl FnOnce() -> R) -> (R, Tally) {
    drop(black_box(Box::new(0_u8)));
    assert_ne!(TALLY.get().allocations, 0, "`Counting` is not this binary's global allocator");
    TALLY.set(Tally { allocations: 0, bytes: 0, frees: 0 });
    (work(), TALLY.get())
}

pub fn bytes_allocated<R>(work: impl FnOnce() -> R) -> (R, usize) {
    let (result, tally) = tally(work);
    (result, tally.bytes)
}

#[track_caller]
pub fn allocating<R>(expected: usize, work: impl FnOnce() -> R) -> R {
    let (result, tally) = tally(work);
    assert_eq!(tally.allocations, expected);
    result
}
