//! Both ways with dlpark.

use dlpack_runtime::{FromDlpack, IntoDlpack, ManagedTensor};
use dlpack_test_support::floats::ramp;
use dlpack_test_support::types::{Counted, Matrix};
use dlpack_test_support::{Drops as Count, Token as Tick};
use dlpark::ffi::{DLDevice, DLManagedTensor, DLManagedTensorVersioned};
use dlpark::metadata::Fixed;
use dlpark::{DlpackElement, Managed, ManagedTensorBase};

fn dlpark_reads<M: ManagedTensorBase>(export: impl FnOnce(ManagedTensor) -> *mut M) {
    let (value, drops) = Counted::new();
    let address = value.values.as_ptr();
    // SAFETY: the export gives up the tensor.
    let theirs = unsafe { Managed::from_raw(export(value.into_dlpack().unwrap())) }.unwrap();
    let tensor = theirs.validate_export().unwrap();
    // SAFETY: the tensor is alive, and nothing writes to it.
    let values = unsafe { tensor.cpu_slice::<f32>() }.unwrap();
    assert_eq!(
        (tensor.shape(), values, values.as_ptr(), drops.get()),
        (&[2, 3][..], &*ramp(6), address, 0)
    );
    drop(theirs);
    assert_eq!(drops.get(), 1);
}

#[test]
fn dlpark_reads_our_exports() {
    dlpark_reads::<DLManagedTensorVersioned>(|tensor| tensor.into_raw().cast());
    dlpark_reads::<DLManagedTensor>(|tensor| tensor.into_raw_legacy().unwrap().cast());
}

fn we_read<M: ManagedTensorBase>(import: impl FnOnce(*mut M) -> ManagedTensor) {
    let (mut values, drops) = (ramp(6), Count::default());
    let address = values.as_mut_ptr();
    let mut theirs = Fixed::new([2, 3], [3, 1])
        .prepare_as::<M>()
        .unwrap()
        .initialize(Box::new((values, Tick(drops.clone()))));
    theirs.set_data(address.cast()).set_dtype(f32::DTYPE).set_device(DLDevice::CPU);
    // SAFETY: the context owns the six values.
    let matrix = Matrix::from_dlpack(import(unsafe { theirs.finish() }.into_raw())).unwrap();
    assert_eq!(
        (matrix.shape, &*matrix.values, matrix.values.as_ptr(), drops.get()),
        ([2, 3], &*ramp(6), address.cast_const(), 0)
    );
    drop(matrix);
    assert_eq!(drops.get(), 1);
}

#[test]
fn we_read_dlparks_exports() {
    we_read::<DLManagedTensorVersioned>(|pointer| {
        // SAFETY: dlpark has given up the tensor.
        unsafe { ManagedTensor::from_raw(pointer.cast()) }.unwrap()
    });
    we_read::<DLManagedTensor>(|pointer| {
        // SAFETY: likewise.
        unsafe { ManagedTensor::from_raw_legacy(pointer.cast()) }.unwrap()
    });
}
