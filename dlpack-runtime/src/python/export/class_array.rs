//! The `__array__` that `#[dlpack_methods]` gives a class, unless NumPy can read the class without.
//!
//! The macro sees one `#[pymethods]` block, and no other block, base or subclass. So it adds no
//! method of that name, which might clash with theirs. The choice is made when Python has the class.

use pyo3::exceptions::{PyAttributeError, PyException};
use pyo3::prelude::*;
use pyo3::types::{PySuper, PyType};
use pyo3::{ffi, intern};

use super::{array, into_python};
use crate::ManagedTensor;
use crate::python::errors::tolerate;
use crate::python::import::extract;

/// Gives `class` an `__array__`, unless it defines one. This runs as PyO3 computes the class
/// attributes: after it made the methods, and before it sets any attribute or freezes the class.
pub fn class_array(class: Bound<'_, PyType>) -> PyResult<()> {
    if !class.getattr("__dict__")?.contains("__array__")? {
        class.setattr("__array__", ArrayMethod { class: class.clone().unbind() })?;
    }
    Ok(())
}

/// Gives a read-only NumPy array over the object's data.
#[pyclass(frozen, module = "dlpack_runtime")]
#[cfg_attr(any(Py_3_14, all(Py_3_10, not(Py_LIMITED_API))), pyo3(immutable_type))]
struct ArrayMethod {
    class: Py<PyType>,
}

#[pymethods]
impl ArrayMethod {
    /// Binds as a method does, but gives way to a base or a mixin that has its own, and to a
    /// sequence, which NumPy would otherwise stop copying.
    fn __get__<'py>(
        slf: &Bound<'py, Self>,
        object: Option<&Bound<'py, PyAny>>,
        owner: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = slf.py();
        let class = slf.get().class.bind(py);
        let rest = PySuper::new(class, object.or(owner).unwrap_or(class))?;
        if let Some(inherited) = rest.getattr_opt(intern!(py, "__array__"))? {
            return Ok(inherited);
        }
        match object {
            None => Ok(slf.clone().into_any()),
            Some(object) if is_sequence(object)? => Err(PyAttributeError::new_err(
                "a sequence has no `__array__`: NumPy reads its items",
            )),
            Some(object) => py.import("types")?.call_method1("MethodType", (slf, object)),
        }
    }

    #[pyo3(signature = (object, /, dtype = None, copy = None))]
    fn __call__<'py>(
        &self,
        object: &Bound<'py, PyAny>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let tensor = into_python(object.py(), extract::<ManagedTensor>(object)?)?;
        array::convert(&tensor, dtype, copy)
    }
}

/// NumPy's own test. It is narrower than having `__len__` and `__getitem__`.
fn is_sequence(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    // SAFETY: the thread is attached and the object is alive, which is all that the call needs.
    if unsafe { ffi::PySequence_Check(object.as_ptr()) } == 0 {
        return Ok(false);
    }
    // SAFETY: likewise.
    if unsafe { ffi::PySequence_Size(object.as_ptr()) } >= 0 {
        return Ok(true);
    }
    // NumPy ignores the error too.
    let py = object.py();
    tolerate::<PyException, ()>(py, Err(PyErr::fetch(py))).map(|_| false)
}
