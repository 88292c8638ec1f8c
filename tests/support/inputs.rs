//! Inputs for an adapter, described in `i64` as a header describes them, and ways to read its results.

use dlpack_runtime::{
    Buffer, DataType, Device, DeviceBuffer, Element, IntoDlpack, ManagedTensor, Stream, TensorView,
};

use crate::header::UNMAPPED;
use crate::{Drops, Token};

/// A contiguous, writable tensor.
pub fn packed<T: Element>(elements: Vec<T>, shape: &[i64]) -> ManagedTensor {
    counted(elements, shape).0
}

/// A contiguous, writable tensor, and the count of its deleter's runs.
pub fn counted<T: Element>(elements: Vec<T>, shape: &[i64]) -> (ManagedTensor, Drops) {
    #[derive(IntoDlpack)]
    struct Counted<T> {
        #[dlpack(data)]
        elements: Vec<T>,
        #[dlpack(shape)]
        shape: Vec<i64>,
        _token: Token,
    }
    let drops = Drops::default();
    let value = Counted { elements, shape: shape.into(), _token: drops.token() };
    (value.into_dlpack().unwrap(), drops)
}

/// A writable tensor whose element `i` is `elements[offset + i · strides]`.
pub fn strided<T: Element>(
    elements: Vec<T>,
    shape: &[i64],
    strides: &[i64],
    offset: i64,
) -> ManagedTensor {
    let (shape, strides) = (shape.to_vec(), strides.to_vec());
    elements.into_builder().shape(shape).strides(strides).offset(offset).build().unwrap()
}

/// Bytes that claim to be `dtype`, whether or not they are valid.
pub fn reinterpreted(
    bytes: &[u8],
    dtype: DataType,
    shape: &[i64],
    strides: &[i64],
) -> ManagedTensor {
    #[derive(IntoDlpack)]
    struct Bytes {
        #[dlpack(data)]
        bytes: Buffer<u8>,
        #[dlpack(dtype)]
        dtype: DataType,
        #[dlpack(shape)]
        shape: Vec<i64>,
        #[dlpack(strides)]
        strides: Vec<i64>,
    }
    let bytes = Buffer::copy_of(bytes);
    Bytes { bytes, dtype, shape: shape.into(), strides: strides.into() }.into_dlpack().unwrap()
}

/// The address of [`on_device`]'s memory. Reading it would crash.
pub const DEVICE_ADDRESS: usize = UNMAPPED;

/// A `float32` tensor that is not on the host.
pub fn on_device(device: Device, shape: &[i64]) -> ManagedTensor {
    let (start, len) =
        (std::ptr::without_provenance_mut(DEVICE_ADDRESS), shape.iter().product::<i64>());
    // SAFETY: the tests only describe this memory, and run nothing on the device.
    let buffer = unsafe {
        DeviceBuffer::<f32>::from_raw_parts(start, len as usize, device, Stream::LEGACY_DEFAULT, ())
    };
    buffer.into_builder().shape(shape.to_vec()).build().unwrap()
}

/// `0.0, 1.0, 2.0, ...`, for a length that also serves as an `i64` size.
pub fn ramp(len: u16) -> Vec<f32> {
    crate::floats::ramp(len.into())
}

/// The elements in row-major order, from a view that the test goes on to use.
pub fn values<T: Element>(view: &TensorView<'_>) -> Vec<T> {
    crate::values(view.clone())
}

/// The address of a library's own memory, to compare with a tensor's.
pub fn address<T: ?Sized>(pointer: *const T) -> usize {
    pointer.addr()
}
