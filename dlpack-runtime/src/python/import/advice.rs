//! What to do about an array that a framework cannot export. Each function passes on any error that
//! it knows nothing of.

use alloc::format;
use alloc::string::String;

use pyo3::exceptions::{PyBufferError, PyException, PyRuntimeError};
use pyo3::prelude::*;

use crate::python::errors::refusal;
use crate::python::protocol::within;
use crate::python::route::inherits;

const CUSTOM_OP: &str = "call this function through a `torch.library.custom_op`";

/// Runs `work` as on a plain `torch.Tensor`, whatever a subclass's `__torch_function__` allows.
pub(super) fn as_plain_tensor<T>(
    py: Python<'_>,
    work: impl FnOnce() -> PyResult<T>,
) -> PyResult<T> {
    within(&py.import("torch._C")?.call_method0("DisableTorchFunctionSubclass")?, work)
}

#[cold]
pub(super) fn for_torch(object: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    let py = object.py();
    if !error.is_instance_of::<PyBufferError>(py) && !error.is_instance_of::<PyRuntimeError>(py) {
        return error;
    }
    let advise = || {
        if let Some(note) = torch_note(object)? {
            return add_note(py, &error, &note).map(|()| None);
        }
        // The core can only guess at why there is no memory.
        match error.value(py).str()?.to_string_lossy().contains("null `data`") {
            true => stand_in(object),
            false => Ok(None),
        }
    };
    match as_plain_tensor(py, advise) {
        Ok(better) => better.unwrap_or(error),
        Err(other) => other,
    }
}

fn torch_note(object: &Bound<'_, PyAny>) -> PyResult<Option<String>> {
    let torch = object.py().import("torch")?;
    let is_wrapped =
        torch.getattr("_C")?.getattr("_functorch")?.getattr("is_functorch_wrapped_tensor")?;
    Ok(if is_wrapped.call1((object,))?.is_truthy()? {
        Some(format!("inside `torch.vmap` or `torch.func` a tensor has no memory: {CUSTOM_OP}"))
    } else if object.getattr("is_nested")?.is_truthy()? {
        Some(
            "this is a nested tensor: pass each of `unbind()`, or to read it `to_padded_tensor(0)`"
                .into(),
        )
    } else if !object.getattr("layout")?.is(torch.getattr("strided")?) {
        Some("this tensor is not dense: to read it, pass its `to_dense()`".into())
    } else {
        None
    })
}

/// The refusal of a subclass that only stands for values.
fn stand_in(object: &Bound<'_, PyAny>) -> PyResult<Option<PyErr>> {
    let class = object.get_type();
    let remedy = if inherits(&class, "torch", "DTensor")? {
        "pass its `to_local()`, or to read it `full_tensor()`".into()
    } else if inherits(&class, "torch", "MaskedTensor")? {
        "to read it, pass its `to_tensor(fill)`".into()
    } else if inherits(&class, "torch", "FakeTensor")? {
        format!(
            "it has only a shape, as while PyTorch traces, so {CUSTOM_OP} that has a `register_fake`"
        )
    } else {
        let plain = object.py().import("torch")?.getattr("Tensor")?;
        if class.getattr("__torch_dispatch__")?.is(plain.getattr("__torch_dispatch__")?) {
            return Ok(None);
        }
        "pass the plain tensor that it wraps".into()
    };
    let name = class.name()?;
    Ok(Some(refusal!(
        "expected a tensor with memory, got a {name}, which has a null `data`: {remedy}"
    )))
}

/// For any other producer.
#[cold]
pub(super) fn for_tracer(object: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    const NOTE: &str = "inside `jax.jit` and the other transformations an array has no memory: call this function through `jax.pure_callback`";
    let py = object.py();
    let advise = || match inherits(&object.get_type(), "jax", "Tracer")? {
        true => add_note(py, &error, NOTE),
        false => Ok(()),
    };
    match error.is_instance_of::<PyException>(py).then(advise) {
        Some(Err(other)) => other,
        _ => error,
    }
}

/// Python has notes from 3.11.
fn add_note(py: Python<'_>, error: &PyErr, note: &str) -> PyResult<()> {
    error.value(py).getattr_opt("add_note")?.map_or(Ok(()), |add| add.call1((note,)).map(drop))
}
