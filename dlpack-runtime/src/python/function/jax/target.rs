//! The name under which XLA knows a function.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::ptr::{self, NonNull};
use std::sync::{PoisonError, RwLock};

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyCapsule;

use super::frame::foreign;
use super::{exit, handler};
use crate::error::Error;
use crate::function::Function;
use crate::python::once::{interpreter_dictionary, remember};

/// A function as a target of XLA. Generated code keeps one in a static.
pub struct Target {
    pub(super) function: &'static Function,
    /// The function's path in Rust, which is the same in every process that loads an exported program.
    path: &'static str,
    name: PyOnceLock<String>,
}

/// The names that this extension module has registered.
static NAMES: RwLock<Vec<(String, &'static Function)>> = RwLock::new(Vec::new());

impl Target {
    /// It is registered when it is first traced.
    pub const fn new(function: &'static Function, path: &'static str) -> Self {
        Self { function, path, name: PyOnceLock::new() }
    }

    /// Registers it with `ffi`, which is JAX's module, unless that is done already.
    pub(super) fn register(&'static self, ffi: &Bound<'_, PyModule>) -> PyResult<&'static str> {
        static WATCHING: PyOnceLock<()> = PyOnceLock::new();
        let py = ffi.py();
        // Threads that race get one name, and XLA lets one handler be registered twice.
        let register = || {
            remember(py, &WATCHING, || exit::watch(py))?;
            let name = self.reserve_name(py)?;
            let entry = (name.clone(), self.function);
            NAMES.write().unwrap_or_else(PoisonError::into_inner).push(entry);
            let handler =
                NonNull::new(handler::handle as *mut c_void).expect("a function is not null");
            // SAFETY: it points to a function, and Python never unloads an extension module.
            let capsule = unsafe { PyCapsule::new_with_pointer(py, handler, c"XLA_FFI_Handler") }?;
            ffi.call_method1("register_ffi_target", (&name, capsule, "cpu"))?;
            Ok(name)
        };
        remember(py, &self.name, register).map(String::as_str)
    }

    /// The function that was registered under `name`.
    #[inline]
    pub(super) fn find(name: &[u8]) -> Result<&'static Function, Error> {
        let names = NAMES.read().unwrap_or_else(PoisonError::into_inner);
        let found =
            names.iter().find(|(known, _)| known.as_bytes() == name).map(|&(_, function)| function);
        found.ok_or_else(|| {
            let name = String::from_utf8_lossy(name);
            foreign(format_args!("a function of this module, got {name:?}"))
        })
    }

    /// XLA has one set of names for a process, where two extension modules may have the same path.
    fn reserve_name(&'static self, py: Python<'_>) -> PyResult<String> {
        let (owners, this) = (interpreter_dictionary(py)?, ptr::from_ref(self).addr());
        let (mut name, mut count) = (String::from(self.path), 1);
        loop {
            // `setdefault` is atomic, so targets that race agree on the winner.
            let key = format!("dlpack_runtime.xla.{name}");
            if owners.call_method1("setdefault", (key, this))?.eq(this)? {
                return Ok(name);
            }
            count += 1;
            name = format!("{}.{count}", self.path);
        }
    }
}
