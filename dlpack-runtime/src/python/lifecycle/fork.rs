//! Keeps a forked child, such as a `DataLoader` worker, from inheriting a lock that another thread held.

use alloc::boxed::Box;
use core::any::Any;
use core::cell::Cell;
use core::ffi::c_int;
use core::sync::atomic::{AtomicBool, Ordering};

use super::{FORKED, backlog};

unsafe extern "C" {
    safe fn pthread_atfork(
        before: extern "C" fn(),
        parent: extern "C" fn(),
        child: extern "C" fn(),
    ) -> c_int;
}

std::thread_local! {
    static HELD: Cell<Option<Box<dyn Any>>> = const { Cell::new(None) };
}

pub(super) fn guard_locks() {
    extern "C" fn lock() {
        let _ = HELD
            .try_with(|held| held.set(Some(Box::new((backlog(), crate::python::claims::lock())))));
    }
    extern "C" fn unlock() {
        let _ = HELD.try_with(Cell::take);
    }
    extern "C" fn in_child() {
        FORKED.store(true, Ordering::Relaxed);
        super::gate::forget_other_threads();
        unlock();
    }
    // A second set of handlers would take the locks twice.
    static GUARDED: AtomicBool = AtomicBool::new(false);
    if !GUARDED.load(Ordering::Relaxed) && !GUARDED.swap(true, Ordering::Relaxed) {
        pthread_atfork(lock, unlock, in_child);
    }
}
