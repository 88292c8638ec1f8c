//! What it takes to write to a foreign tensor.

use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::ffi::DLPACK_FLAG_BITMASK_READ_ONLY;
use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, DataType, Device, DeviceBuffer, ErrorKind, FromDlpack, IntoDlpack,
    TensorViewMut,
};
use dlpack_test_support::assert_refused;
use dlpack_test_support::producer::Producer;
use dlpack_test_support::types::Writable;

#[test]
fn a_read_only_tensor_stays_read_only() {
    let mut tensor = Producer::new(&[4], None)
        .with(|p| p.flags = DLPACK_FLAG_BITMASK_READ_ONLY)
        .import()
        .unwrap();
    // SAFETY: the override does nothing to a versioned tensor.
    unsafe { tensor.assume_writable() };
    assert_eq!(tensor.view_mut().unwrap_err().kind(), ErrorKind::ReadOnly);
    let tensor = tensor.into_raw_legacy().unwrap_err().into_inner();
    assert_eq!(
        BufferMut::<f32>::from_dlpack(tensor).unwrap_err().error().kind(),
        ErrorKind::ReadOnly
    );
}

#[test]
fn a_legacy_tensor_is_read_only_until_the_override() {
    let (error, mut tensor) =
        BufferMut::<f32>::from_dlpack(Producer::new(&[4], None).import_legacy().unwrap())
            .unwrap_err()
            .into_parts();
    assert_eq!(error.kind(), ErrorKind::ReadOnly);
    assert!(error.to_string().contains("assume_writable"), "{error}");
    // SAFETY: the producer's memory is writable, and nothing else uses it.
    unsafe { tensor.assume_writable() };
    let mut buffer = BufferMut::<f32>::from_dlpack(tensor).unwrap();
    buffer[0] = 9.0;
    assert_eq!(*buffer, [9.0, 1.0, 2.0, 3.0]);
}

#[test]
fn the_override_does_not_reach_a_legacy_tensor_that_was_exported_as_read_only() {
    let buffer =
        Buffer::<f32>::from_dlpack(Producer::new(&[4], None).import_legacy().unwrap()).unwrap();
    let mut tensor = buffer.into_dlpack().unwrap();
    // SAFETY: the override does nothing to a versioned tensor.
    unsafe { tensor.assume_writable() };
    assert!(tensor.is_read_only());
}

/// The elements are at 0, 3, 2, 5, 4 and 7, so none overlaps another.
#[test]
fn interleaved_axes_are_refused_as_such() {
    let builder = vec![0_u8; 8].into_builder();
    let mut tensor = builder.shape([3, 2]).strides([2, 3]).build().unwrap();
    assert_refused(tensor.view_mut(), ErrorKind::Layout, "axes that do not interleave");
}

#[test]
fn overlapping_elements_are_refused() {
    for (shape, strides) in [([2, 3], [0, 1]), ([3, 3], [1, 1])] {
        let mut producer = Producer::new(&shape, Some(&strides));
        // SAFETY: the producer outlives the call.
        let error = unsafe { TensorViewMut::from_raw(&mut producer.tensor) }.unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Layout);
        let mut tensor = producer.import().unwrap();
        assert!(tensor.view_mut().unwrap_err().to_string().contains("overlap"));
        assert_eq!(Writable::from_dlpack(tensor).unwrap_err().error().kind(), ErrorKind::Layout);
    }
}

#[test]
fn gaps_allow_a_view_but_not_a_slice() {
    let mut tensor = Producer::new(&[3], Some(&[2])).import().unwrap();
    assert_eq!(tensor.view_mut().unwrap().strides(), [2]);
    assert!(Writable::from_dlpack(tensor).unwrap_err().to_string().contains("no gaps"));
}

#[test]
fn bools_are_written_only_as_bools() {
    let tensor = vec![true, false].into_dlpack().unwrap();
    let (error, tensor) = BufferMut::<UncheckedBool>::from_dlpack(tensor).unwrap_err().into_parts();
    assert_eq!(error.kind(), ErrorKind::DataType);
    assert_eq!(*BufferMut::<bool>::from_dlpack(tensor).unwrap(), [true, false]);
}

#[test]
fn bools_on_a_device_are_not_lent_as_mutable_bytes() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Dynamic(#[dlpack(data)] DeviceBuffer<u8>, #[dlpack(dtype)] DataType);

    for (dtype, read_only) in [(DataType::BOOL, true), (DataType::I8, false)] {
        let producer = Producer::new(&[2], None)
            .with(|p| (p.tensor.device, p.tensor.dtype) = (Device::cuda(0).into(), dtype.into()));
        let Dynamic(bytes, got) = Dynamic::from_dlpack(producer.import().unwrap()).unwrap();
        assert_eq!((got, bytes.is_read_only()), (dtype, read_only));
    }
}

#[test]
fn adopted_memory_exports_read_only_from_a_buffer() {
    let adopted =
        || BufferMut::<f32>::from_dlpack(Producer::new(&[4], None).import().unwrap()).unwrap();
    assert!(!adopted().into_dlpack().unwrap().is_read_only());
    assert!(Buffer::from(adopted()).into_dlpack().unwrap().is_read_only());
    assert!(!Buffer::from(BufferMut::<f32>::zeroed(4)).into_dlpack().unwrap().is_read_only());
}

#[test]
fn views_overlap_when_their_spans_do() {
    let values = [0_u8; 8];
    let view = |range: std::ops::Range<usize>| values[range].as_dlpack().unwrap();
    assert!(view(0..5).overlaps(&view(4..8)));
    assert!(!view(0..4).overlaps(&view(4..8)));
    assert!(!view(0..8).overlaps(&view(3..3)));
}
