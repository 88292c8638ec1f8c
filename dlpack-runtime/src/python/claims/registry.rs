//! The one claim table of a process, and the C interface through which extension modules share it.
//!
//! Each extension module links its own copy of this crate, perhaps of another version. The first to
//! need claims leaves its functions in the interpreter's dictionary, and all the others call those.

use core::ffi::CStr;
use core::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::spans::Span;
use super::table::{Entry, Table};
use crate::python::once::interpreter_dictionary;

/// Both the dictionary key and the capsule's name.
const NAME: &CStr = c"dlpack_runtime.claims";

/// The capsule's contents. These fields never change: a later version appends to them.
///
/// Spans are not empty. The functions run on any thread, with or without the GIL, and never call
/// Python.
#[repr(C)]
pub(in crate::python) struct Registry {
    /// Which appended fields are present.
    version: u32,
    pub(super) share: extern "C" fn(Span) -> bool,
    pub(super) share_unchecked: extern "C" fn(Span),
    pub(super) upgrade: extern "C" fn(Span) -> bool,
    pub(super) release: extern "C" fn(Span, bool),
}

static OURS: Registry = Registry { version: 1, share, share_unchecked, upgrade, release };

#[inline]
pub(in crate::python) fn lock() -> MutexGuard<'static, Table> {
    static TABLE: Mutex<Table> = Mutex::new(Table::new());
    TABLE.lock().unwrap_or_else(PoisonError::into_inner)
}

extern "C" fn share(span: Span) -> bool {
    lock().share(span)
}

extern "C" fn share_unchecked(span: Span) {
    lock().insert(Entry { span, exclusive: false });
}

extern "C" fn upgrade(span: Span) -> bool {
    lock().upgrade(span)
}

extern "C" fn release(span: Span, exclusive: bool) {
    lock().remove(Entry { span, exclusive });
}

/// No Python code runs while it is set, so no thread can wait for it with the GIL that another needs.
static SHARED: OnceLock<&'static Registry> = OnceLock::new();

impl Registry {
    #[inline]
    pub(in crate::python) fn get(py: Python<'_>) -> PyResult<&'static Self> {
        Self::found().map_or_else(|| Self::find_or_publish(py), Ok)
    }

    /// The table, on any thread, once [`get`](Self::get) has found it.
    #[inline]
    pub(in crate::python) fn found() -> Option<&'static Self> {
        SHARED.get().copied()
    }

    #[cold]
    fn find_or_publish(py: Python<'_>) -> PyResult<&'static Self> {
        // SAFETY: `OURS` is a static, and Python never unloads an extension module.
        let ours = unsafe { PyCapsule::new_with_pointer(py, NonNull::from(&OURS).cast(), NAME) }?;
        // `setdefault` is atomic, so modules that race agree on the winner.
        let first = interpreter_dictionary(py)?.call_method1("setdefault", (NAME, ours))?;
        let first = first.cast_into::<PyCapsule>()?.pointer_checked(Some(NAME))?;
        // SAFETY: a capsule of this name points to a static that starts with the fields of version
        // 1.
        let registry = unsafe { first.cast::<Self>().as_ref() };
        #[cfg(feature = "function")]
        let _ = crate::function::CLAIMS.set(registry);
        Ok(SHARED.get_or_init(|| registry))
    }
}
