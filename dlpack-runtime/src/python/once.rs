//! Values that are looked up in Python once, and then remembered.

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
