//! The hooks by which this module learns that the interpreter exits, or that the process forks.

use core::sync::atomic::{AtomicBool, Ordering};

use pyo3::exceptions::PyImportError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::PyCFunction;

use super::{BEHIND, FINALIZER, INTERPRETER, backlog, drain, gate, is_running, without_gil};
use crate::python::errors::tolerate;

/// Whether [`install`] has nothing left to do.
pub(super) static INSTALLED: AtomicBool = AtomicBool::new(false);

/// Whether this module has ever seen Python running.
pub(super) static HAS_RUN: AtomicBool = AtomicBool::new(false);

/// Whether the main interpreter's `atexit` has an [`ExitHook`].
static HOOKED: AtomicBool = AtomicBool::new(false);

/// After an error, such as `KeyboardInterrupt`, the next call tries again.
#[cold]
pub(super) fn install(py: Python<'_>) -> PyResult<()> {
    if INSTALLED.swap(true, Ordering::Relaxed) {
        return Ok(());
    }
    HAS_RUN.store(true, Ordering::Relaxed);
    crate::driver::wait_inside(without_gil);
    #[cfg(unix)]
    super::fork::guard_locks();
    let registered = ExitHook { is_last: py.version_info() < (3, 15) }.register(py);
    // Imports fail late in finalisation, when the backlog should stay closed anyway.
    let registered = tolerate::<PyImportError, _>(py, registered).inspect_err(|_| unhook())?;
    // A pending call may run in the main interpreter, so a subinterpreter asks for none.
    let is_hooked = registered.is_some() && INTERPRETER.load(Ordering::Relaxed) == 0;
    HOOKED.store(is_hooked, Ordering::Relaxed);
    backlog().open = is_hooked;
    Ok(())
}

/// Has the next import or export install the hooks again.
fn unhook() {
    HOOKED.store(false, Ordering::Relaxed);
    INSTALLED.store(false, Ordering::Relaxed);
    BEHIND.store(true, Ordering::Relaxed);
}

/// Python drops its exit handlers once it has run them, just before it begins to finalise. It also drops
/// one that came too late to be run.
struct ExitHook {
    /// From Python 3.15, exit goes on to join the threads that its handlers started, and then runs any new
    /// handlers. So the first hook leaves it to a second to close the gate.
    is_last: bool,
}

impl ExitHook {
    fn register(self, py: Python<'_>) -> PyResult<Bound<'_, PyAny>> {
        let at_exit = PyCFunction::new_closure(py, None, None, move |_, _| self.run())?;
        py.import("atexit")?.call_method1("register", (at_exit,))
    }

    fn run(&self) {
        FINALIZER.set(true);
        backlog().open = false;
        drain();
    }
}

impl Drop for ExitHook {
    fn drop(&mut self) {
        backlog().open = false;
        if !HOOKED.load(Ordering::Relaxed) || !is_running() {
            return;
        }
        // Python code can run or clear the handlers and go on, as a child of `multiprocessing` does.
        // SAFETY: only `register` and its function's deallocation drop a hook, and both have the GIL.
        if !unsafe { ffi::PyEval_GetFrame() }.is_null() {
            FINALIZER.set(false);
            return unhook();
        }
        self.run();
        if self.is_last {
            return gate::close();
        }
        // If Python refuses the second hook, it is dropped here, and so closes the gate at once.
        // SAFETY: this thread holds the GIL, so attaching only brings PyO3's record up to date.
        unsafe { Python::attach_unchecked(|py| drop(Self { is_last: true }.register(py))) };
    }
}
