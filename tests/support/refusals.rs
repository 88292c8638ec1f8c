//! The assertions that a refusal must pass.

use std::fmt::Debug;

use dlpack_runtime::{DataType, Element, Error, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor};

use crate::{address, counted, values};

/// All that can be seen of a tensor.
pub fn state(tensor: &ManagedTensor) -> impl PartialEq + Debug + use<> {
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

/// Asserts that the error is of `kind`, and that its message holds `text`.
#[track_caller]
pub fn says(error: &Error, kind: ErrorKind, text: &str) {
    assert!(error.to_string().contains(text), "expected {text:?} in: {error}");
    assert_eq!(error.kind(), kind, "{error}");
}

/// Asserts a refusal of `kind` whose message has `words`.
#[track_caller]
pub fn assert_refused<T>(result: Result<T, impl Into<Error>>, kind: ErrorKind, words: &str) {
    let Err(error) = result.map_err(Into::into) else { panic!("expected a refusal: {words}") };
    says(&error, kind, words);
}

/// Asserts that a type with a `T` as its data and a failing `check` hands the same tensor back.
#[track_caller]
pub fn assert_handed_back<T: FromDlpack, E: Element + Debug + PartialEq>(tensor: ManagedTensor) {
    let (first, before) = (tensor.data_ptr(), values::<E>(tensor.view()));
    let Err(rejected) = T::from_dlpack(tensor) else { panic!("expected the check to fail") };
    assert_eq!(rejected.error().kind(), ErrorKind::Check);
    let tensor = rejected.into_inner();
    assert_eq!((tensor.data_ptr(), values::<E>(tensor.view())), (first, before));
}

/// A `check` that always fails.
pub fn never<T>(_: &T) -> Result<(), &'static str> {
    Err("never")
}
