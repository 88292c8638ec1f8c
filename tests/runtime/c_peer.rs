//! Both ways with C.

use std::cell::Cell;
use std::ffi::c_int;

use dlpack_runtime::ffi::{
    DLManagedTensor, DLManagedTensorVersioned, DLPACK_FLAG_BITMASK_READ_ONLY, DLTensor,
};
use dlpack_runtime::{AsDlpack, AsDlpackMut, Buffer, FromDlpack, IntoDlpack, ManagedTensor};
use dlpack_test_support::floats::ramp;
use dlpack_test_support::types::{Counted, Matrix};

unsafe extern "C" {
    fn peer_read(tensor: *const DLTensor, out: &mut [f32; 6]) -> *const f32;
    fn peer_negate(tensor: *mut DLTensor);
    fn peer_consume(
        tensor: *mut DLManagedTensorVersioned,
        out: &mut [f32; 6],
        flags: &mut u64,
    ) -> *const f32;
    fn peer_consume_legacy(tensor: *mut DLManagedTensor, out: &mut [f32; 6]) -> *const f32;
    fn peer_produce(
        with_strides: c_int,
        skip: c_int,
        deletions: *mut c_int,
    ) -> *mut DLManagedTensorVersioned;
    fn peer_produce_legacy(
        with_strides: c_int,
        skip: c_int,
        deletions: *mut c_int,
    ) -> *mut DLManagedTensor;
}

#[test]
fn c_consumes_a_versioned_export() {
    let ((value, drops), mut out, mut flags) = (Counted::new(), [0.0; 6], 0);
    let address = value.values.as_ptr();
    let tensor =
        value.into_builder().shape([3, 2]).strides([-1, 3]).offset(2).read_only().build().unwrap();
    // SAFETY: C takes over a tensor of six elements.
    let first = unsafe { peer_consume(tensor.into_raw(), &mut out, &mut flags) };
    assert_eq!(out, [2.0, 5.0, 1.0, 4.0, 0.0, 3.0]);
    assert_eq!(
        (first, flags, drops.get()),
        (address.wrapping_add(2), DLPACK_FLAG_BITMASK_READ_ONLY, 1)
    );
}

#[test]
fn c_consumes_a_legacy_export() {
    let ((value, drops), mut out) = (Counted::new(), [0.0; 6]);
    let address = value.values.as_ptr();
    // SAFETY: C takes over a tensor of six elements.
    let first = unsafe {
        peer_consume_legacy(value.into_dlpack().unwrap().into_raw_legacy().unwrap(), &mut out)
    };
    assert_eq!((&out[..], first, drops.get()), (&*ramp(6), address, 1));
}

#[test]
fn c_reads_and_writes_through_views() {
    let ((mut value, _), mut out) = (Counted::new(), [0.0; 6]);
    // SAFETY: C writes only to the elements.
    value.as_dlpack_mut().unwrap().with_raw(|tensor| unsafe { peer_negate(tensor) });
    // SAFETY: C reads six elements.
    let first =
        value.as_dlpack().unwrap().with_raw(|tensor| unsafe { peer_read(tensor, &mut out) });
    assert_eq!((out, first), ([0.0, -1.0, -2.0, -3.0, -4.0, -5.0], value.values.as_ptr()));
}

/// Imports what C produces. Returns it with the address of C's values.
fn produce(
    legacy: bool,
    with_strides: c_int,
    skip: c_int,
    deletions: &Cell<c_int>,
) -> (ManagedTensor, *const f32) {
    macro_rules! import {
        ($produce:ident, $from_raw:ident) => {{
            // SAFETY: the counter outlives the tensor.
            let pointer = unsafe { $produce(with_strides, skip, deletions.as_ptr()) };
            // SAFETY: the header is new.
            let data = unsafe { (*pointer).dl_tensor.data };
            // SAFETY: C has given up the tensor.
            (unsafe { ManagedTensor::$from_raw(pointer) }.unwrap(), data.cast_const().cast())
        }};
    }
    if legacy {
        import!(peer_produce_legacy, from_raw_legacy)
    } else {
        import!(peer_produce, from_raw)
    }
}

#[test]
fn we_import_what_c_produces() {
    for legacy in [false, true] {
        for (with_strides, skip) in [(1, 0), (0, 0), (1, 2), (0, 1)] {
            let deletions = Cell::new(0);
            let (tensor, data) = produce(legacy, with_strides, skip, &deletions);
            assert_eq!(tensor.is_read_only(), legacy);
            let tensor = Buffer::<u8>::from_dlpack(tensor).unwrap_err().into_inner();
            let matrix = Matrix::from_dlpack(tensor).unwrap();
            let skip = skip as usize;
            assert_eq!((matrix.shape, &*matrix.values), ([2, 3], &ramp(8)[skip..skip + 6]));
            assert_eq!((matrix.values.as_ptr(), deletions.get()), (data.wrapping_add(skip), 0));
            drop(matrix);
            assert_eq!(deletions.get(), 1);
        }
    }
}
