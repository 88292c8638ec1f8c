//! NumPy's masked arrays, which every protocol exports with the values that their mask hides.

use alloc::vec::Vec;

use pyo3::exceptions::{PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{IntoPyDict, PyMemoryView, PyType};
use pyo3::{ffi, intern};

use super::capsule;
use crate::python::errors::{refusal, tolerate};
use crate::python::once::remember;
use crate::tensor::Owner;

/// Refuses a masked array that hides an element. Any other has the values that it shows.
pub(in crate::python) fn refuse_masked(object: &Bound<'_, PyAny>) -> PyResult<()> {
    let py = object.py();
    let Some(masked) = Masked::loaded(py)? else { return Ok(()) };
    if !object.get_type().is_subclass(masked.class.bind(py))? {
        return Ok(());
    }
    match masked.is_masked.bind(py).call1((object,))?.is_truthy()? {
        true => Err(refusal!(
            "expected an array that shows all its elements, got a masked array that hides some: call `filled()` to read it, or pass its `data` to write to it"
        )),
        false => Ok(()),
    }
}

/// Likewise for the exporter of a buffer, which may be a `memoryview` of another.
pub(super) fn refuse_masked_exporter(mut exporter: Bound<'_, PyAny>) -> PyResult<()> {
    while exporter.is_exact_instance_of::<PyMemoryView>() {
        exporter = exporter.getattr(intern!(exporter.py(), "obj"))?;
    }
    refuse_masked(&exporter)
}

/// Likewise for the array behind the owner of a producer's tensor, if NumPy made that tensor.
pub(super) fn refuse_masked_source(py: Python<'_>, owner: &Owner) -> PyResult<()> {
    let Some(masked) = Masked::loaded(py)? else { return Ok(()) };
    if !owner.foreign_deleter().is_some_and(|deleter| masked.deleters.contains(&deleter)) {
        return Ok(());
    }
    // SAFETY: a tensor with one of NumPy's deleters has its array as its context, as `Masked::find`
    // has seen, and holds a reference to it.
    let array = unsafe { Bound::from_borrowed_ptr_or_opt(py, owner.foreign_context().cast()) };
    array.map_or(Ok(()), |array| refuse_masked(&array))
}

struct Masked {
    class: Py<PyType>,
    is_masked: Py<PyAny>,
    /// The addresses of NumPy's deleters.
    deleters: Vec<usize>,
}

impl Masked {
    /// There is no masked array until something has imported `numpy.ma`.
    fn loaded(py: Python<'_>) -> PyResult<Option<&'static Self>> {
        static MASKED: PyOnceLock<Masked> = PyOnceLock::new();
        if let Some(masked) = MASKED.get(py) {
            return Ok(Some(masked));
        }
        // SAFETY: the thread is attached, and the name is a string.
        let module = unsafe { ffi::PyImport_GetModule(intern!(py, "numpy.ma").as_ptr()) };
        // SAFETY: that gave a new reference, or null.
        match unsafe { Bound::from_owned_ptr_or_opt(py, module) } {
            Some(module) if module.hasattr("is_masked")? => {
                remember(py, &MASKED, || Self::find(&module)).map(Some)
            }
            // Late in finalisation there are no modules to look in.
            _ => {
                tolerate::<PyRuntimeError, _>(py, PyErr::take(py).map_or(Ok(()), Err)).map(|_| None)
            }
        }
    }

    #[cold]
    fn find(module: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (py, sample) = (module.py(), module.call_method1("zeros", (1,))?);
        let mut deleters = Vec::new();
        for keywords in [None, Some([("max_version", (1, 0))].into_py_dict(py)?)] {
            // NumPy 1 lacks the keyword.
            let answer = sample.call_method("__dlpack__", (), keywords.as_ref());
            let Some(answer) = tolerate::<PyTypeError, _>(py, answer)? else { continue };
            let (_, owner) = capsule::take(answer.cast()?)?.into_parts();
            let holds_array = owner.foreign_context() == sample.as_ptr().cast();
            deleters.extend(owner.foreign_deleter().filter(|_| holds_array));
        }
        let class = module.getattr("MaskedArray")?.cast_into()?.unbind();
        Ok(Self { class, is_masked: module.getattr("is_masked")?.unbind(), deleters })
    }
}
