//! Tensors of any layout to import, and the checks that the adapters' tests share.

use std::fmt::Debug;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_runtime::{
    Buffer, DataType, Device, DeviceBuffer, Element, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, Stream, TensorView,
};

/// Counts the drops of its tokens.
#[derive(Default)]
pub struct Drops(Arc<AtomicUsize>);

pub struct Token(Arc<AtomicUsize>);

impl Drops {
    pub fn token(&self) -> Token {
        Token(Arc::clone(&self.0))
    }

    pub fn count(&self) -> usize {
        self.0.load(Ordering::SeqCst)
    }
}

impl Drop for Token {
    fn drop(&mut self) {
        self.0.fetch_add(1, Ordering::SeqCst);
    }
}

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
pub const DEVICE_ADDRESS: usize = 0x1000;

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

/// `0, 1, 2, ..`
pub fn ramp(len: u16) -> Vec<f32> {
    (0..len).map(f32::from).collect()
}

/// The elements in row-major order.
pub fn values<T: Element>(view: &TensorView<'_>) -> Vec<T> {
    view.copy().unwrap().view().as_slice().unwrap().to_vec()
}

pub fn address<T: ?Sized>(pointer: *const T) -> usize {
    pointer.addr()
}

/// Asserts a refusal of `kind` whose message has `words`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, impl Into<Error>>, kind: ErrorKind, words: &str) {
    let Err(error) = result.map_err(Into::into) else { panic!("expected a refusal: {words}") };
    assert!(error.kind() == kind && error.to_string().contains(words), "{error:?}");
}

/// Asserts that a type with a `T` as its data and a failing `check` hands the same tensor back.
#[track_caller]
pub fn assert_handed_back<T: FromDlpack, E: Element + Debug + PartialEq>(tensor: ManagedTensor) {
    let (first, before) = (tensor.data_ptr(), values::<E>(&tensor.view()));
    let Err(rejected) = T::from_dlpack(tensor) else { panic!("expected the check to fail") };
    assert_eq!(rejected.error().kind(), ErrorKind::Check);
    let tensor = rejected.into_inner();
    assert_eq!((tensor.data_ptr(), values::<E>(&tensor.view())), (first, before));
}

/// A `check` that always fails.
pub fn never<T>(_: &T) -> Result<(), &'static str> {
    Err("never")
}
