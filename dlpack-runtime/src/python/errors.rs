//! Which Python exception each kind of error raises.

use alloc::string::ToString;

use pyo3::PyErr;
use pyo3::exceptions::{PyBufferError, PyMemoryError, PyTypeError, PyValueError};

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

/// A `BufferError` with a formatted message, for what only Python can get wrong.
macro_rules! refusal {
    ($($message:tt)*) => {
        pyo3::exceptions::PyBufferError::new_err(alloc::format!($($message)*))
    };
}
pub(super) use refusal;
