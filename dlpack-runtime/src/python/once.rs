//! Values that are looked up in Python once, and then remembered: by this module, or by all of a process.

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

/// Unlike the cell's own methods, it holds no lock during `find`. That runs Python code, which may
/// come back here and would deadlock. So `find` may run more than once, and the first result is
/// kept.
#[inline]
pub(super) fn remember<'a, T>(
    py: Python<'_>,
    cell: &'a PyOnceLock<T>,
    find: impl FnOnce() -> PyResult<T>,
) -> PyResult<&'a T> {
    match cell.get(py) {
        Some(value) => Ok(value),
        None => find().map(|value| cell.get_or_init(py, || value)),
    }
}

/// Where the extension modules of a process leave what they share.
pub(super) fn interpreter_dictionary(py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
    // SAFETY: the thread is attached, so it has an interpreter.
    let interpreter = unsafe { pyo3::ffi::PyInterpreterState_Get() };
    // SAFETY: `interpreter` is the live interpreter of this thread.
    let dict = unsafe { pyo3::ffi::PyInterpreterState_GetDict(interpreter) };
    // SAFETY: `dict` is null or a reference that the interpreter keeps.
    unsafe { Bound::from_borrowed_ptr_or_opt(py, dict) }.ok_or_else(|| {
        PyRuntimeError::new_err("the interpreter has no dictionary to share claims in")
    })
}
