//! A `Framework` that is kept from one call to the next.

use dlpack_runtime::python::Framework;
use pyo3::prelude::*;
use pyo3::types::PyString;

crate::register!(; KeptFramework);

/// Made from a framework's name, or from any other object.
#[pyclass(frozen)]
struct KeptFramework(Framework);

#[pymethods]
impl KeptFramework {
    #[new]
    fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        Ok(Self(match object.cast::<PyString>() {
            Ok(name) => name.to_cow()?.parse()?,
            Err(_) => Framework::of(object)?,
        }))
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    fn wrap<'py>(&self, py: Python<'py>, values: Vec<f32>) -> PyResult<Bound<'py, PyAny>> {
        self.0.wrap(py, values)
    }
}
