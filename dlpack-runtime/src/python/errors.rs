//! Which Python exception each kind of error raises.

use alloc::string::String;

use pyo3::PyTypeInfo;
use pyo3::exceptions::{PyBufferError, PyImportError, PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyType};

use super::once::remember;
use crate::{Error, ErrorKind, Rejected};

impl From<Error> for PyErr {
    #[cold]
    fn from(error: Error) -> Self {
        let message = error.for_host();
        match error.kind() {
            ErrorKind::DataType => PyTypeError::new_err(message),
            ErrorKind::Rank
            | ErrorKind::Shape
            | ErrorKind::Value
            | ErrorKind::Check
            | ErrorKind::Name => PyValueError::new_err(message),
            ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
            _ => PyBufferError::new_err(message),
        }
    }
}

impl<T> From<Rejected<T>> for PyErr {
    #[cold]
    fn from(rejected: Rejected<T>) -> Self {
        rejected.into_error().into()
    }
}

/// A dtype that DLPack cannot express is a wrong type, and the protocol makes it a `BufferError`.
///
/// Workers send exceptions and their classes to a process that could not import this one, so it
/// pickles as `BufferError`.
#[cold]
pub(super) fn dtype_refusal(py: Python<'_>, message: String) -> PyErr {
    const SOURCE: &core::ffi::CStr = c"
import copyreg, operator
class Meta(type): pass
class DTypeError(TypeError, BufferError, metaclass=Meta): pass
copyreg.pickle(Meta, lambda _: (operator.getitem, ([BufferError], 0)))
";
    static CLASS: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = remember(py, &CLASS, || {
        let names = PyDict::new(py);
        names.set_item("__name__", "dlpack_runtime")?;
        py.run(SOURCE, Some(&names), None)?;
        Ok(names.as_any().get_item("DTypeError")?.cast_into::<PyType>()?.unbind())
    });
    class.map_or_else(|error| error, |class| PyErr::from_type(class.bind(py).clone(), message))
}

/// Puts `place` before the message of an exception. One that Python code raised is not ours to reword,
/// so it gets a note.
#[cold]
pub(super) fn blame(py: Python<'_>, place: &str, error: PyErr) -> PyErr {
    let exception = error.value(py);
    let reword = || match exception.getattr("args")?.extract::<(String,)>() {
        Ok((text,)) if error.traceback(py).is_none() => {
            exception.setattr("args", (alloc::format!("{place}: {text}"),))
        }
        _ if exception.hasattr("add_note")? => {
            exception.call_method1("add_note", (place,)).map(drop)
        }
        _ => Ok(()),
    };
    reword().err().unwrap_or(error)
}

/// Turns an `ImportError` into a `TypeError`: without that package, the tensor is of no use there.
pub(super) fn if_not_installed(py: Python<'_>, cause: PyErr, message: String) -> PyErr {
    if !cause.is_instance_of::<PyImportError>(py) {
        return cause;
    }
    let error = PyTypeError::new_err(message);
    error.set_cause(py, Some(cause));
    error
}

/// Gives `None` for the exception `E`. Any call into Python may raise others, `KeyboardInterrupt`
/// among them, and those must reach the caller.
pub(super) fn tolerate<E: PyTypeInfo, T>(
    py: Python<'_>,
    result: PyResult<T>,
) -> PyResult<Option<T>> {
    match result {
        Err(error) if error.is_instance_of::<E>(py) => Ok(None),
        result => result.map(Some),
    }
}

/// A `BufferError` with a formatted message, for what only Python can get wrong.
macro_rules! refusal {
    ($($message:tt)*) => {
        pyo3::exceptions::PyBufferError::new_err(alloc::format!($($message)*))
    };
}
pub(super) use refusal;
