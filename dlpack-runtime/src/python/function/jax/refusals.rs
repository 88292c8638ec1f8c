//! What an eager call can do and a traced one cannot. Each is a `TypeError` with the remedy.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use super::frame::dtypes;
use super::is_tracer;
use crate::error::{Error, error};
use crate::ffi;
use crate::function::{Function, Parameter};
use crate::python::function::Object;
use crate::value::{DataType, Device};

const CALLBACK: &str = "call it through `jax.pure_callback`";

fn refusal(function: &Function, why: String) -> PyErr {
    PyTypeError::new_err(format!("cannot call {} on a JAX tracer: {why}", function.name))
}

/// What a function that is eager only says to a tracer.
#[cold]
pub fn eager_only(function: &Function) -> PyErr {
    let reason = function.runner.as_ref().err().unwrap_or(&"it is eager only");
    refusal(function, format!("{reason}, so XLA cannot run it: {CALLBACK}"))
}

/// A scalar argument, which under JAX is a constant of the program.
pub struct Constant<T>(pub T);

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Constant<T> {
    type Error = PyErr;

    #[cfg(feature = "stubs")]
    const INPUT_TYPE: pyo3::inspect::PyStaticExpr = T::INPUT_TYPE;

    #[inline]
    fn extract(object: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        T::extract(object).map(Self).map_err(|error| for_traced_scalar(&object, error.into()))
    }
}

#[cold]
fn for_traced_scalar(object: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    let is_traced = || {
        let parts: Vec<_> =
            match object.is_instance_of::<PyTuple>() || object.is_instance_of::<PyList>() {
                true => object.extract()?,
                false => [object.clone()].into(),
            };
        parts.iter().try_fold(false, |found, part| PyResult::Ok(found || is_tracer(part)?))
    };
    match error.is_instance_of::<PyException>(object.py()).then(is_traced) {
        Some(Ok(true)) => PyTypeError::new_err(
            "expected a constant, got a JAX tracer, which only a tensor may be: pass a Python value, as by `functools.partial` or by the `static_argnames` of `jax.jit`",
        ),
        Some(Err(other)) => other,
        _ => error,
    }
}

/// XLA writes only to results that it has allocated, and the handler is for its CPU.
pub(super) fn check_parameters(function: &Function, tensors: &[Object<'_, '_>]) -> PyResult<()> {
    for (parameter, object) in function.first_instance()?.iter().zip(tensors) {
        let name = parameter.name;
        let why = match parameter.signature.device {
            Some(kind) if kind != ffi::kDLCPU => format!(
                "`{name}` is on {}, and there is an XLA handler only for the CPU, not for CUDA: call it outside JAX's transformations",
                Device::kind_name(kind)
            ),
            _ if parameter.is_output && object.is_some() => {
                format!("XLA allocates every output: leave out `{name}=`, and use the result")
            }
            _ if parameter.is_written && !parameter.is_output && object.is_some() => format!(
                "it writes to `{name}` in place, and JAX's arrays never change: {CALLBACK}, on a copy that the callback returns"
            ),
            _ => continue,
        };
        return Err(refusal(function, why));
    }
    Ok(())
}

/// Where a program will run is not known while it is traced, so this goes by JAX's default.
pub(super) fn check_platform(function: &Function, jax: &Bound<'_, PyModule>) -> PyResult<()> {
    let device = jax.getattr("config")?.getattr("jax_default_device")?;
    let platform = match device.getattr_opt("platform")? {
        Some(platform) => platform,
        None if device.is_none() => jax.call_method0("default_backend")?,
        None => device,
    };
    if platform.eq("cpu")? {
        return Ok(());
    }
    let why = format!(
        "JAX runs on the {platform}, and there is an XLA handler only for the CPU, not for CUDA: run it under `jax.default_device(jax.devices(\"cpu\")[0])`"
    );
    Err(refusal(function, why))
}

/// Whether a tensor of this dtype can be one of XLA's buffers. `holds` says whether JAX keeps it.
pub(super) fn check_dtype(
    parameter: &Parameter,
    dtype: DataType,
    holds: &dyn Fn(DataType) -> bool,
) -> Result<(), Error> {
    if !dtypes().iter().any(|&(_, known)| known == dtype) {
        return Err(unknown_dtype(parameter, &format!("{dtype}")));
    }
    let role = if parameter.is_output { "output" } else { "input" };
    match holds(dtype) {
        true => Ok(()),
        false => Err(parameter
            .blame(error!(DataType, "JAX would narrow this {dtype} {role}: set `jax_enable_x64`"))),
    }
}

pub(super) fn unknown_dtype(parameter: &Parameter, name: &str) -> Error {
    parameter.blame(error!(
        DataType,
        "expected a dtype of whole bytes that both XLA and DLPack have, got {name}: convert it first"
    ))
}
