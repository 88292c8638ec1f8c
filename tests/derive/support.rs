//! Inputs for the tests, and the assertions that every refusal must pass.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_runtime::{
    DataType, Element, Error, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor, TensorView,
};

/// `0, 1, 2, ...`, so that each value tells its position.
pub fn ramp<T: From<u8>>(len: u8) -> Vec<T> {
    (0..len).map(T::from).collect()
}

/// A writable, row-major tensor.
pub fn tensor<T: Element>(values: Vec<T>, shape: &[usize]) -> ManagedTensor {
    values.into_builder().shape(shape).build().unwrap()
}

/// A writable view of `values`.
pub fn strided<T: Element>(
    values: Vec<T>,
    shape: &[usize],
    strides: &[isize],
    offset: usize,
) -> ManagedTensor {
    values.into_builder().shape(shape).strides(strides).offset(offset).build().unwrap()
}

/// The elements in row-major order.
pub fn values<T: Element>(view: TensorView<'_>) -> Vec<T> {
    view.copy().unwrap().view().as_slice().unwrap().to_vec()
}

/// The address of the first element.
pub fn address(tensor: &ManagedTensor) -> usize {
    tensor.data_ptr().addr()
}

/// Counts the drops of its tokens.
#[derive(Default)]
pub struct Drops(Arc<AtomicUsize>);

#[derive(Default)]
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

/// The same tensor, with a count of the calls to its deleter.
pub fn counted(tensor: ManagedTensor) -> (ManagedTensor, Drops) {
    #[derive(IntoDlpack)]
    struct Counted {
        #[dlpack(data)]
        tensor: ManagedTensor,
        _token: Token,
    }
    let drops = Drops::default();
    (Counted { tensor, _token: drops.token() }.into_dlpack().unwrap(), drops)
}

/// All that can be seen of a tensor.
fn state(tensor: &ManagedTensor) -> impl PartialEq + std::fmt::Debug + use<> {
    #[derive(FromDlpack)]
    struct Contents {
        #[dlpack(data, copy)]
        bytes: Vec<u8>,
        #[dlpack(shape)]
        shape: Vec<i64>,
        #[dlpack(dtype)]
        dtype: DataType,
    }
    let Contents { bytes, shape, dtype } = Contents::from_dlpack(tensor.view()).unwrap();
    (address(tensor), dtype, shape, tensor.strides().to_vec(), tensor.is_read_only(), bytes)
}

/// Asserts that `T` refuses the tensor, which comes back whole and is then deleted once.
#[track_caller]
pub fn refusal<T: FromDlpack>(tensor: ManagedTensor) -> Error {
    let (tensor, drops) = counted(tensor);
    let before = state(&tensor);
    let Err(rejected) = T::from_dlpack(tensor) else { panic!("accepted {before:?}") };
    let (error, tensor) = rejected.into_parts();
    assert_eq!(drops.count(), 0, "deleted by: {error}");
    assert_eq!(state(&tensor), before, "changed by: {error}");
    drop(tensor);
    assert_eq!(drops.count(), 1, "after: {error}");
    error
}

/// As [`refusal`], for an error of `kind` whose message holds `text`.
#[track_caller]
pub fn refuses<T: FromDlpack>(tensor: ManagedTensor, kind: ErrorKind, text: &str) {
    says(&refusal::<T>(tensor), kind, text);
}

/// Asserts that the export fails with such an error, and gives the value that came back.
#[track_caller]
pub fn cannot_export<T: IntoDlpack>(value: T, kind: ErrorKind, text: &str) -> T {
    let (error, value) = value.into_dlpack().unwrap_err().into_parts();
    says(&error, kind, text);
    value
}

#[track_caller]
pub fn says(error: &Error, kind: ErrorKind, text: &str) {
    assert!(error.to_string().contains(text), "expected {text:?} in: {error}");
    assert_eq!(error.kind(), kind, "{error}");
}
