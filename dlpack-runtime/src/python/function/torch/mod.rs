//! PyTorch as the host of a `#[dlpack_function]`: a `torch.library.custom_op` over the Python entry.
//!
//! `custom_op.py` talks to PyTorch. This file connects it to the entry, and `description` answers its
//! questions.

mod description;

use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use pyo3::exceptions::{PyException, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCFunction, PyDict, PyModule};

use self::description::Description;
use super::Object;
use crate::error::Error;
use crate::function::{Function, Scalar};
use crate::python::once::remember;
use crate::python::route::{Kind, Library};

/// A builtin function has no attributes. So an entry that is passed this object describes itself.
static QUESTION: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

/// Registers one of this module's functions as a PyTorch operator, once, and returns its `custom_op`.
///
/// From then on the function works under `torch.compile`, `torch.export` and `torch.vmap`, and takes
/// tensors that require grad. Give the operator its gradient with `register_autograd`.
#[pyfunction]
pub fn torch_op<'py>(function: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let description = describe(function)?;
    let (described, operator) = (description.get().function, description.get().operator);
    if let Err(reason) = described.runner {
        let name = described.name;
        return Err(PyTypeError::new_err(format!(
            "{name} cannot be a PyTorch operator, since {reason}: call it outside `torch.compile`, with detached tensors"
        )));
    }
    let registered = helper(function.py())?.call_method1("register", (function, description))?;
    let (custom_op, divert): (Bound<'py, PyAny>, Py<PyAny>) = registered.extract()?;
    operator.divert.get_or_init(function.py(), || divert);
    Ok(custom_op)
}

/// Only an entry may be called with the [`QUESTION`], and the macro's help tells one from other builtins.
fn describe<'py>(function: &Bound<'py, PyAny>) -> PyResult<Bound<'py, Description>> {
    let py = function.py();
    let not_ours = || {
        PyTypeError::new_err(format!(
            "expected a function of this extension module that takes arrays and is not a method, got {function}"
        ))
    };
    let is_entry = function.is_instance_of::<PyCFunction>() && {
        let (doc, owner) = (function.getattr("__doc__")?, function.getattr("__self__")?);
        doc.extract::<String>().is_ok_and(|doc| doc.contains("Arrays:\n    "))
            && (owner.is_none() || owner.is_instance_of::<PyModule>())
    };
    if !is_entry {
        return Err(not_ours());
    }
    let question = remember(py, &QUESTION, || Ok(PyDict::new(py).into_any().unbind()))?;
    let required = PyDict::new(py);
    for name in helper(py)?.call_method1("required", (function,))?.try_iter()? {
        required.set_item(name?, question)?;
    }
    if required.is_empty() {
        let message = format!("expected a function with a required argument, got {function}");
        return Err(PyTypeError::new_err(message));
    }
    match function.call((), Some(&required)) {
        Ok(answer) => answer.cast_into().map_err(|_| not_ours()),
        Err(error) if error.is_instance_of::<PyException>(py) => Err(not_ours()),
        Err(interrupt) => Err(interrupt),
    }
}

fn is_question(object: &Bound<'_, PyAny>) -> bool {
    QUESTION.get(object.py()).is_some_and(|question| question.is(object))
}

/// Dynamo finds a function's globals in `sys.modules`, so each extension has its own name there.
fn helper(py: Python<'_>) -> PyResult<&Bound<'_, PyModule>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    let load = || {
        let source = CString::new(include_str!("custom_op.py"))?;
        let name = CString::new(format!("_dlpack_torch_{:p}", &MODULE))?;
        Ok(PyModule::from_code(py, &source, c"<dlpack_runtime/custom_op.py>", &name)?.unbind())
    };
    // A second load would empty the module's table, so other threads wait for the first.
    MODULE.get_or_try_init(py, load).map(|module| module.bind(py))
}

/// What an entry remembers of its operator.
pub struct Operator {
    divert: PyOnceLock<Py<PyAny>>,
}

impl Operator {
    /// That of a function that has not been registered.
    #[expect(clippy::new_without_default, reason = "it is only ever a static")]
    pub const fn new() -> Self {
        Self { divert: PyOnceLock::new() }
    }

    /// The answer to [`torch_op`]'s question.
    #[cold]
    pub fn describe<'py>(
        &'static self,
        py: Python<'py>,
        function: &'static Function,
    ) -> PyResult<Bound<'py, PyAny>> {
        Ok(Bound::new(py, Description { function, operator: self })?.into_any())
    }

    /// Sends a call that was refused with `error` to the operator, if that is where it belongs. So an eager
    /// call pays nothing for it.
    #[cold]
    pub fn after_refusal<'py>(
        &'static self,
        py: Python<'py>,
        function: &'static Function,
        tensors: &[Object<'_, 'py>],
        scalars: impl FnOnce() -> Result<Vec<Scalar<'static>>, Error>,
        error: PyErr,
    ) -> PyResult<Bound<'py, PyAny>> {
        if tensors.iter().flatten().any(|tensor| is_question(tensor)) {
            return self.describe(py, function);
        }
        let is_torch = |tensor: &&Bound<'py, PyAny>| {
            Kind::of(tensor).is_ok_and(|kind| kind.framework == Some(Library::Torch))
        };
        let is_ours = function.runner.is_ok() && error.is_instance_of::<PyException>(py);
        if !is_ours || !tensors.iter().flatten().any(is_torch) {
            return Err(error);
        }
        let Some(divert) = self.divert.get(py) else {
            helper(py)?.call_method1("advise", (error.value(py), tensors))?;
            return Err(error);
        };
        let scalars = scalars().map_err(|error| function.refusal(error))?;
        let result = divert.bind(py).call1(description::split(py, function, tensors, &scalars)?)?;
        if result.is(py.NotImplemented()) { Err(error) } else { Ok(result) }
    }
}

/// A required argument that is not a tensor. It is `None` if [`torch_op`] is asking for a description.
pub struct Required<T>(pub Option<T>);

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Required<T> {
    type Error = T::Error;

    #[cfg(feature = "stubs")]
    const INPUT_TYPE: pyo3::inspect::PyStaticExpr = T::INPUT_TYPE;

    #[inline]
    fn extract(object: Borrowed<'a, 'py, PyAny>) -> Result<Self, T::Error> {
        match is_question(&object) {
            true => Ok(Self(None)),
            false => T::extract(object).map(|value| Self(Some(value))),
        }
    }
}
