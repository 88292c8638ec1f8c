//! JAX as the host of a `#[dlpack_function]`, for a call in which a tensor is a tracer.
//!
//! A tracer has no memory, so its import fails, and only then does anything here run. [`trace`] checks
//! the dtypes and shapes, and adds an `ffi_call` of the function's [`Target`] to the program. When that
//! runs, the [`handler`] makes the host-neutral call, with all its checks, on XLA's buffers.

mod abi;
mod attributes;
mod exit;
mod frame;
mod handler;
mod operands;
mod refusals;
mod subnormals;
mod target;
mod usual;

use alloc::string::ToString;
use alloc::vec::Vec;

use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyFrozenSet, PyTuple};

use self::operands::Operands;
pub use self::refusals::{Constant, eager_only};
pub use self::target::Target;
use super::Object;
use super::outline::{Outline, infer};
use crate::error::Error;
use crate::function::{Parameter, Scalar};
use crate::python::Framework;
use crate::python::claims::Registry;
use crate::python::route::{Library, inherits};
use crate::signature::Sizes;
use crate::value::{DataType, Order};

/// Whether an eager call raised `error` with a tracer among its `tensors`.
#[cold]
pub fn is_for_a_tracer(
    py: Python<'_>,
    error: &PyErr,
    tensors: &[Object<'_, '_>],
) -> PyResult<bool> {
    // `KeyboardInterrupt` and its kind must reach the caller.
    for tensor in tensors.iter().flatten().filter(|_| error.is_instance_of::<PyException>(py)) {
        if is_tracer(tensor)? {
            return Ok(true);
        }
    }
    Ok(false)
}

fn is_tracer(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    inherits(&object.get_type(), "jax", "Tracer")
}

/// Adds the call to the program that JAX is tracing. `tensors` is as for an eager call, and `scalars`
/// gives the other arguments.
#[cold]
pub fn trace<'py>(
    py: Python<'py>,
    target: &'static Target,
    tensors: &[Object<'_, 'py>],
    scalars: impl FnOnce() -> Result<Vec<Scalar<'static>>, Error>,
) -> PyResult<Bound<'py, PyAny>> {
    let function = target.function;
    let runner = function.runner().map_err(|_| eager_only(function))?;
    let scalars = scalars().map_err(|error| function.refusal(error))?;
    let sizes = (runner.sizes)(&scalars).map_err(|error| function.refusal(error))?;
    add_call(py, target, tensors, &scalars, sizes)
}

fn add_call<'py>(
    py: Python<'py>,
    target: &'static Target,
    tensors: &[Object<'_, 'py>],
    scalars: &[Scalar<'_>],
    sizes: Sizes<'static>,
) -> PyResult<Bound<'py, PyAny>> {
    let (function, jax) = (target.function, py.import("jax")?);
    let refusal = |error| PyErr::from(function.refusal(error));
    refusals::check_parameters(function, tensors)?;
    refusals::check_platform(function, &jax)?;

    let is_wide_kept = Framework::known(Library::Jax).keeps(py, DataType::I64)?;
    let holds = |dtype: DataType| is_wide_kept || !dtype.is_64_bit();
    let mut operands = Operands::new(py, function, tensors, &holds)?;
    let inferred = infer(py, function, &operands.outlines, sizes, &[], &holds, &|a, b| a.eq(b))?;

    // The handler has only the first instance at hand when it works out a buffer's strides.
    let parameters = function.first_instance()?.iter();
    let inputs = parameters.clone().zip(&operands.outlines);
    let inputs = Vec::from_iter(inputs.filter_map(|(own, input)| Some((own, input.as_ref()?))));
    let outputs = Vec::from_iter(parameters.filter(|own| own.is_output).zip(&inferred));
    for (parameter, tensor) in inputs.iter().chain(&outputs) {
        refusals::check_dtype(parameter, tensor.dtype, &holds).map_err(refusal)?;
    }

    // The handler takes claims, on a thread that cannot look for their table.
    Registry::get(py)?;
    // The module has been `jax.ffi` since 0.5.
    let ffi = py.import(if jax.hasattr("ffi")? { "jax.ffi" } else { "jax.extend.ffi" })?;
    let name = target.register(&ffi)?;
    let options = PyDict::new(py);
    options.set_item("vmap_method", "sequential")?;
    // With no result to keep it, XLA would drop the call.
    options.set_item("has_side_effect", outputs.is_empty())?;
    options.set_item("input_layouts", Vec::from_iter(inputs.iter().map(layout)))?;
    options.set_item("output_layouts", Vec::from_iter(outputs.iter().map(layout)))?;
    let describe = |output: &Outline<'py>| {
        let dtype = jax.getattr("numpy")?.call_method1("dtype", (output.dtype.to_string(),))?;
        jax.call_method1("ShapeDtypeStruct", (PyTuple::new(py, &output.shape)?, dtype))
    };
    let results = inferred.iter().map(describe).collect::<PyResult<Vec<_>>>()?;
    let call = ffi.call_method("ffi_call", (name, results), Some(&options))?;

    let constants = PyDict::new(py);
    let names = Vec::from_iter(inputs.iter().map(|(parameter, _)| parameter.name));
    constants.set_item(attributes::TARGET, name)?;
    constants.set_item(attributes::OPERANDS, names.join(" "))?;
    for (parameter, scalar) in function.scalars.iter().zip(scalars) {
        let (key, text) = attributes::write(parameter, scalar);
        constants.set_item(key, text)?;
    }
    let arrays = operands.take();
    let results = call.call(PyTuple::new(py, &arrays)?, Some(&constants))?;
    let mut results = vary_as(&jax, &arrays, results.extract()?)?;
    match results.len() {
        0 | 1 => Ok(results.pop().unwrap_or_else(|| py.None().into_bound(py))),
        _ => Ok(PyTuple::new(py, results)?.into_any()),
    }
}

/// Under `shard_map`, JAX would take a result to be the same on every device, and refuse its gradient.
/// This marks it as varying wherever an operand does.
fn vary_as<'py>(
    jax: &Bound<'py, PyModule>,
    operands: &[Bound<'py, PyAny>],
    results: Vec<Bound<'py, PyAny>>,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    // Its name has changed once, and the oldest versions do not track it.
    let varying = |array: &Bound<'py, PyAny>| {
        let Some(aval) = array.getattr_opt("aval")? else { return Ok(None) };
        match aval.getattr_opt("manual_axis_type")? {
            Some(axes) => axes.getattr_opt("varying"),
            None => aval.getattr_opt("vma"),
        }
    };
    let mut axes = PyFrozenSet::empty(jax.py())?.into_any();
    for operand in operands {
        if let Some(own) = varying(operand)? {
            axes = axes.bitor(own)?;
        }
    }
    let mark = |result: Bound<'py, PyAny>| {
        let missing = varying(&result)?.map_or_else(|| Ok(axes.clone()), |own| axes.sub(own))?;
        let missing = jax.py().get_type::<PyTuple>().call1((missing,))?;
        match (missing.is_truthy()?, jax.getattr("lax")?) {
            (false, _) => Ok(result),
            (true, lax) if lax.hasattr("pcast")? => {
                let to = [("to", "varying")].into_py_dict(jax.py())?;
                lax.call_method("pcast", (result, missing), Some(&to))
            }
            (true, lax) => lax.call_method1("pvary", (result, missing)),
        }
    };
    results.into_iter().map(mark).collect()
}

/// The axes from the slowest to the fastest, in the order that the parameter takes.
fn layout(&(parameter, tensor): &(&Parameter, &Outline<'_>)) -> Vec<usize> {
    let mut axes = Vec::from_iter(0..tensor.shape.len());
    if parameter.order() == Order::ColumnMajor {
        let outer = axes.len().saturating_sub(parameter.signature.element.rank());
        axes[..outer].reverse();
    }
    axes
}
