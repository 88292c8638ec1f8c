//! Each adapter's type that adopts a tensor and can be exported again, in a long chain.

use dlpack_runtime::FromDlpack;
use dlpack_test_support::chains::assert_chain_drops;

#[allow(dead_code, reason = "each adapter is optional")]
fn assert_chain_of<T: FromDlpack + dlpack_runtime::IntoDlpack>(shape: &[i64]) {
    assert_chain_drops(shape, |tensor| T::from_dlpack(tensor).unwrap());
}

#[cfg(feature = "arrow")]
#[test]
fn of_arrow_arrays() {
    assert_chain_of::<arrow_array::UInt8Array>(&[4]);
    assert_chain_of::<arrow_array::ArrayRef>(&[2, 2]);
}

#[cfg(feature = "bytes")]
#[test]
fn of_bytes() {
    assert_chain_of::<bytes::Bytes>(&[4]);
}

#[cfg(feature = "image")]
#[test]
fn of_images() {
    use dlpack_runtime::{Buffer, BufferMut};
    use image::{ImageBuffer, Rgb};

    assert_chain_of::<ImageBuffer<Rgb<u8>, Buffer<u8>>>(&[2, 2, 3]);
    assert_chain_of::<ImageBuffer<Rgb<u8>, BufferMut<u8>>>(&[2, 2, 3]);
}

#[cfg(feature = "ndarray")]
#[test]
fn of_array_handles() {
    use dlpack_runtime::ndarray::{ArrayHandle, ArrayHandleMut};

    assert_chain_of::<ArrayHandle<u8, ndarray::Ix2>>(&[2, 2]);
    assert_chain_of::<ArrayHandleMut<u8, ndarray::Ix2>>(&[2, 2]);
}
