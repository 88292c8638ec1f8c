//! NumPy's arrays and scalars that the usual path does not take: subclasses, the dtypes of
//! `ml_dtypes`, and dtypes that are no numbers.

use alloc::format;

use pyo3::intern;
use pyo3::prelude::*;

use super::masked::refuse_masked;
use super::packed::adopt_or_copy;
use crate::ManagedTensor;
use crate::python::errors::dtype_refusal;
use crate::python::numpy::{Added, Api};
use crate::signature::Signature;

/// Gives `None` where `__dlpack__` must be asked: a subclass overrides it, or the ABI is unknown.
pub(super) fn import_array(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
) -> PyResult<Option<ManagedTensor>> {
    let py = object.py();
    let Some(api) = Api::get(py)? else { return Ok(None) };
    let (class, name) = (object.get_type(), intern!(py, "__dlpack__"));
    if !class.is(&api.ndarray) {
        if class.getattr_opt(name)?.is_none_or(|own| !api.is_own_dlpack(&own)) {
            return Ok(None);
        }
        refuse_masked(object)?;
    }
    let Some(dtype) = api.dtype_object(object) else { return Ok(None) };
    let array = match api.any_array(object, None) {
        Some(array) => Some(array),
        None => Added::of(&dtype)?.and_then(|added| api.any_array(object, Some(&added))),
    };
    let Some(array) = array else { return Err(not_numbers(&dtype, signature)) };
    // SAFETY: an array keeps its memory alive, and the description has its flag.
    unsafe { adopt_or_copy(object, array.describe()?, (), signature) }.map(Some)
}

/// Gives `None` for a scalar whose buffer says what it is. That of a date is plain bytes.
pub(super) fn import_scalar(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
) -> PyResult<Option<ManagedTensor>> {
    let py = object.py();
    let dtype = object.getattr(intern!(py, "dtype"))?;
    if Added::of(&dtype)?.is_some() {
        let array = py.import("numpy")?.call_method1("asarray", (object,))?;
        return Ok(import_array(&array, signature)?.map(ManagedTensor::into_read_only));
    }
    match dtype.getattr(intern!(py, "kind"))?.extract()? {
        'b' | 'i' | 'u' | 'f' | 'c' | 'S' | 'V' => Ok(None),
        _ => Err(not_numbers(&dtype, signature)),
    }
}

#[cold]
fn not_numbers(dtype: &Bound<'_, PyAny>, signature: &Signature) -> PyErr {
    let got = match dtype.str() {
        Ok(got) => got,
        Err(error) => return error,
    };
    let expected = signature.dtypes();
    let expected = expected.as_deref().unwrap_or("a dtype of numbers in the machine's byte order");
    let remedy = match signature.writes() {
        true => "allocate the array with that dtype",
        false => "convert it first, as with `astype`",
    };
    dtype_refusal(dtype.py(), format!("expected {expected}, got {got}: {remedy}"))
}
