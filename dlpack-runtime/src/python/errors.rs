//! Which Python exception each kind of error raises.

use alloc::string::ToString;

use pyo3::exceptions::{PyBufferError, PyMemoryError, PyTypeError, PyValueError};
use pyo3::{PyErr, PyResult, PyTypeInfo, Python};

use crate::{Error, ErrorKind, Rejected};

impl From<Error> for PyErr {
    #[cold]
    fn from(error: Error) -> Self {
        let message = error.to_string();
        match error.kind() {
            ErrorKind::DataType => PyTypeError::new_err(message),
            ErrorKind::Rank | ErrorKind::Shape | ErrorKind::Value | ErrorKind::Check => {
                PyValueError::new_err(message)
            }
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
