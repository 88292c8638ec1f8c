//! A function for C that needs Python.

use dlpack_runtime::{c_library, dlpack_function};
use pyo3::exceptions::PyKeyError;
use pyo3::prelude::*;

/// The arguments of an exception that cannot be put into words.
struct Unspeakable;

impl pyo3::PyErrArguments for Unspeakable {
    fn arguments(self, _: Python<'_>) -> Py<PyAny> {
        panic!("no words")
    }
}

/// A panic's payload.
struct AttachesWhenDropped;

impl Drop for AttachesWhenDropped {
    fn drop(&mut self) {
        run_python().unwrap();
    }
}

fn run_python() -> PyResult<()> {
    Python::attach(|py| py.run(c"[0] * 100", None, None))
}

#[dlpack_function(c)]
fn needs_python(how: &str) -> PyResult<()> {
    match how {
        "exception" => Err(PyKeyError::new_err("its own")),
        "unspeakable" => Err(PyKeyError::new_err(Unspeakable)),
        "payload" => std::panic::panic_any(AttachesWhenDropped),
        _ => run_python(),
    }
}

c_library!(prefix = from_c, needs_python);
