//! How often conversions allocate, under a counting allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use dlpack_runtime::{AsDlpack, Buffer, BufferMut, Device, FromDlpack, IntoDlpack, ManagedTensor};

use crate::producer::{Counted, Matrix, Producer, ramp};

#[derive(Clone, Copy)]
struct Tally {
    allocations: usize,
    bytes: usize,
    frees: usize,
}

thread_local!(static TALLY: Cell<Tally> = const { Cell::new(Tally { allocations: 0, bytes: 0, frees: 0 }) });

struct Counting;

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

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn tally<R>(work: impl FnOnce() -> R) -> (R, Tally) {
    TALLY.set(Tally { allocations: 0, bytes: 0, frees: 0 });
    (work(), TALLY.get())
}

pub fn bytes_allocated<R>(work: impl FnOnce() -> R) -> (R, usize) {
    let (result, tally) = tally(work);
    (result, tally.bytes)
}

#[track_caller]
fn allocating<R>(expected: usize, work: impl FnOnce() -> R) -> R {
    let (result, tally) = tally(work);
    assert_eq!(tally.allocations, expected);
    result
}

#[derive(IntoDlpack, FromDlpack)]
struct Ranked<const N: usize> {
    #[dlpack(data)]
    values: BufferMut<f32>,
    #[dlpack(shape)]
    shape: [usize; N],
    #[dlpack(strides)]
    strides: [usize; N],
}

fn round_trip<const N: usize>() {
    let values = ramp(1 << N);
    let values = allocating(0, || values.into());
    let value = Ranked { values, shape: [2; N], strides: std::array::from_fn(|k| 1 << k) };
    allocating(0, || value.as_dlpack().unwrap());
    let pointer = allocating(1, || value.into_dlpack().unwrap().into_raw());
    // SAFETY: `into_raw` gave it up.
    let tensor = allocating(0, || unsafe { ManagedTensor::from_raw(pointer) }.unwrap());
    assert_eq!(allocating(0, || Ranked::<N>::from_dlpack(tensor).unwrap()).shape, [2; N]);
}

#[test]
fn an_export_allocates_once_and_an_import_never() {
    round_trip::<0>();
    round_trip::<1>();
    round_trip::<3>();
    round_trip::<6>();
    round_trip::<8>();
}

#[test]
fn a_dynamic_shape_exports_in_one_allocation() {
    #[derive(IntoDlpack)]
    struct Dynamic(#[dlpack(data)] Vec<f32>, #[dlpack(shape)] Vec<usize>);

    let value = Dynamic(ramp(64), vec![2; 6]);
    allocating(1, || value.into_dlpack().unwrap());
}

#[test]
fn a_check_and_a_copy_that_can_adopt_allocate_nothing() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = starts_at_zero)]
    struct Checked(#[dlpack(data, copy)] Buffer<f32>);

    fn starts_at_zero(checked: &Checked) -> Result<(), &'static str> {
        if checked.0[0] == 0.0 { Ok(()) } else { Err("it starts elsewhere") }
    }

    let tensor = Producer::new(&[4], None).import().unwrap();
    allocating(0, || Checked::from_dlpack(tensor).unwrap());
}

#[test]
fn every_path_frees_what_it_allocates() {
    let ((), tally) = tally(|| {
        drop(Counted::new().0.into_dlpack());
        drop(Counted::new().0.into_builder().shape([7]).build());
        drop(Matrix { values: ramp(5).into(), shape: [2, 3], device: Device::CPU }.into_dlpack());
        drop(Matrix::from_dlpack(Producer::new(&[6], None).import().unwrap()));
        drop(Producer::new(&[1; 20], None).import().unwrap().view().copy());
        drop(Producer::new(&[-1; 20], None).import());
        let legacy = Counted::new().0.into_dlpack().unwrap().into_raw_legacy().unwrap();
        // SAFETY: `into_raw_legacy` gave it up.
        drop(unsafe { ManagedTensor::from_raw_legacy(legacy) });
    });
    assert_eq!(tally.frees, tally.allocations);
}
