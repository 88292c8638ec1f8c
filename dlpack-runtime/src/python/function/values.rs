//! The arguments and results of a function that are not its tensor parameters.

use alloc::boxed::Box;

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::python::Framework;

/// An argument that may be an array or a record, and so may decide the framework of the results.
pub struct Passed<'py, T> {
    /// What the function gets.
    pub value: T,
    /// What the caller passed, unless the value is the default.
    pub object: Option<Bound<'py, PyAny>>,
}

impl<T> Passed<'_, T> {
    /// The value of an argument that was left out.
    pub fn by_default(value: T) -> Self {
        Self { value, object: None }
    }
}

impl<'a, 'py, T: FromPyObject<'a, 'py>> FromPyObject<'a, 'py> for Passed<'py, T> {
    type Error = T::Error;

    #[cfg(feature = "stubs")]
    const INPUT_TYPE: pyo3::inspect::PyStaticExpr = T::INPUT_TYPE;

    fn extract(object: Borrowed<'a, 'py, PyAny>) -> Result<Self, T::Error> {
        Ok(Self { value: T::extract(object)?, object: Some(object.to_owned()) })
    }
}

/// A function's result, which is converted once the GIL is back. Its type may differ between instances.
pub type Later<'r> =
    Box<dyn for<'py> FnOnce(Python<'py>, &Framework) -> PyResult<Bound<'py, PyAny>> + Send + 'r>;

/// Gives a closure the type of a `Later`.
pub fn later<'r>(
    convert: impl for<'py> FnOnce(Python<'py>, &Framework) -> PyResult<Bound<'py, PyAny>> + Send + 'r,
) -> Later<'r> {
    Box::new(convert)
}

/// A tuple of results that are converted already.
pub fn tuple<'py, const N: usize>(
    py: Python<'py>,
    parts: [Bound<'py, PyAny>; N],
) -> PyResult<Bound<'py, PyAny>> {
    Ok(PyTuple::new(py, parts)?.into_any())
}
