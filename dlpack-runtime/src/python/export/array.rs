//! A `Tensor` as a NumPy array, which does the work of whatever reads its elements.
//!
//! A tensor that NumPy cannot read raises `TypeError`, which is how Python code learns that an
//! object is no iterable, no number, or cannot be pickled.

use alloc::ffi::CString;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;

use pyo3::exceptions::{PyAttributeError, PyException, PyRuntimeWarning, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyMemoryView};

use super::Tensor;
use crate::Device;
use crate::python::errors::if_not_installed;
use crate::python::{format, ml_dtypes, numpy};

/// An array over the tensor's memory, which is read-only if the tensor is. It waits for the work on
/// managed memory.
pub(super) fn share<'py>(tensor: &Bound<'py, Tensor>) -> PyResult<Bound<'py, PyAny>> {
    let py = tensor.py();
    let descriptor = tensor.get().shared().descriptor();
    if !descriptor.is_on_host() {
        let device = descriptor.device();
        let idle = Arc::clone(tensor.get().shared()).on_cpu(py).map_err(|cause| {
            let error = PyTypeError::new_err(not_on_host(device));
            error.set_cause(py, device.is_managed().then(|| cause.into()));
            error
        })?;
        return share(&Tensor::new(py, idle)?);
    }
    tensor.get().shared().synchronize_if_able(py)?;
    let api = numpy::Api::get(py).map_err(|cause| {
        let message = "reading the elements of a tensor needs NumPy: install `numpy`";
        if_not_installed(py, cause, message.into())
    })?;
    match (format::letter_of(descriptor.dtype()), api) {
        (Some(letter), Some(api)) => {
            // SAFETY: the tensor owns the memory and is on the host, and this is its dtype's letter.
            unsafe { api.wrap(descriptor, letter, tensor.clone().into_any()) }
        }
        (Some(_), None) => {
            py.import("numpy")?.call_method1("asarray", (PyMemoryView::from(tensor)?,))
        }
        (None, _) => ml_dtypes::wrap(tensor.clone()),
    }
}

pub(super) fn not_on_host(device: Device) -> String {
    format!(
        "expected host memory, got {device}: pass the tensor to the `from_dlpack` of a framework for that device"
    )
}

/// The answer to `__array__`.
pub(super) fn convert<'py>(
    tensor: &Bound<'py, Tensor>,
    dtype: Option<&Bound<'py, PyAny>>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = tensor.py();
    let (arguments, numpy) = ((share(tensor)?, dtype), py.import("numpy")?);
    match copy {
        // NumPy 1 has no `copy=None`.
        None => numpy.call_method1("asarray", arguments),
        Some(copy) => {
            numpy.call_method("array", arguments, Some(&[("copy", copy)].into_py_dict(py)?))
        }
    }
}

/// `__array_interface__`. Its address stays valid while the tensor lives, as that protocol asks.
///
/// Consumers look for it with `hasattr`, so where it could not name the dtype it is absent.
pub(super) fn interface<'py>(tensor: &Bound<'py, Tensor>) -> PyResult<Bound<'py, PyAny>> {
    let descriptor = tensor.get().shared().descriptor();
    let (dtype, device) = (descriptor.dtype(), descriptor.device());
    if !descriptor.is_on_host() || format::letter_of(dtype).is_none() {
        return Err(PyAttributeError::new_err(format!(
            "`__array_interface__` needs host memory of one of NumPy's own dtypes, and this tensor is {dtype} on {device}"
        )));
    }
    let absent = |error: PyErr| match error.is_instance_of::<PyException>(tensor.py()) {
        true => PyAttributeError::new_err(error.to_string()),
        false => error,
    };
    share(tensor).map_err(absent)?.getattr("__array_interface__")
}

/// The only element, as a Python number.
pub(super) fn item<'py>(tensor: &Bound<'py, Tensor>) -> PyResult<Bound<'py, PyAny>> {
    match tensor.get().shared().descriptor().layout().count() {
        1 => share(tensor)?.call_method0("item"),
        count => Err(PyTypeError::new_err(format!(
            "expected a tensor of one element, got {count} elements: index it, or ask for `size`, `numpy().any()` or `numpy().all()`"
        ))),
    }
}

/// The truth of the only element. Any other tensor is true, as most objects are, and not an error:
/// `if result:` is a common way to tell a tensor from `None`.
pub(super) fn truth(tensor: &Bound<'_, Tensor>) -> PyResult<bool> {
    let py = tensor.py();
    let reason = match item(tensor) {
        Ok(item) => return item.is_truthy(),
        Err(error) if error.is_instance_of::<PyTypeError>(py) => error,
        Err(error) => return Err(error),
    };
    let message = format!(
        "this tensor counts as true, whatever it holds; to tell it from `None`, write `is not None`. Its value is unknown: {}",
        reason.value(py)
    );
    PyErr::warn(py, &py.get_type::<PyRuntimeWarning>(), &CString::new(message)?, 1)?;
    Ok(true)
}
