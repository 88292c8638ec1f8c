//! Putting a function's `PyErr` into words on one of XLA's threads, which needs the GIL.
//!
//! CPython ends or parks a thread that asks for the GIL once it has begun to finalise, and XLA would then
//! wait for that thread for ever. So no thread asks after Python's exit handlers have started.

use alloc::string::ToString;
use std::sync::{PoisonError, RwLock};

use pyo3::prelude::*;
use pyo3::types::PyCFunction;

use crate::function::CallError;

/// A thread reads it for as long as it needs the GIL.
static EXITING: RwLock<bool> = RwLock::new(false);

/// Call it after JAX is imported, so that this handler runs before JAX's own.
pub(super) fn watch(py: Python<'_>) -> PyResult<()> {
    let close = PyCFunction::new_closure(py, None, None, |arguments, _| {
        arguments.py().detach(|| *EXITING.write().unwrap_or_else(PoisonError::into_inner) = true);
    })?;
    py.import("atexit")?.call_method1("register", (close,)).map(drop)
}

pub(super) fn into_words(error: CallError) -> CallError {
    let CallError::Host(exception) = error else { return error };
    let exiting = EXITING.read().unwrap_or_else(PoisonError::into_inner);
    CallError::Failed(match *exiting {
        true => "an exception, while Python was exiting".into(),
        false => exception.to_string(),
    })
}
