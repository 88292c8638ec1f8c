//! Dropping things that hold Python references: on any thread, and while the interpreter exits.
//!
//! PyO3's record of who holds the GIL is no guide here, because PyTorch releases the GIL behind its
//! back before it calls a deleter. So this module asks CPython.

#[cfg(unix)]
mod fork;
mod gate;
mod hooks;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::cell::Cell;
use core::ffi::{c_int, c_void};
use core::mem;
use core::ptr::{self, NonNull};
use core::sync::atomic::{AtomicBool, AtomicIsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::exceptions::PyRuntimeError;
use pyo3::ffi;
use pyo3::prelude::*;

use crate::tensor::DropQueue;

/// What threads without a Python thread state have left for one that has the GIL.
struct Backlog {
    values: Vec<Box<dyn Send>>,
    /// Whether the interpreter is known to be running, so that it can be asked for a pending call.
    open: bool,
    /// Whether a pending call is in Python's queue, which is short and shared with other modules.
    queued: bool,
}

static BACKLOG: Mutex<Backlog> =
    Mutex::new(Backlog { values: Vec::new(), open: false, queued: false });

/// Set when there is work for [`catch_up`]: at first the hooks to install, later a backlog. In a
/// subinterpreter it stays set.
static BEHIND: AtomicBool = AtomicBool::new(true);

/// The identifier of the interpreter that uses this module. That of the main one is 0.
static INTERPRETER: AtomicIsize = AtomicIsize::new(0);

std::thread_local! {
    /// Whether this thread finalises the interpreter. It alone can take the GIL from then on.
    static FINALIZER: Cell<bool> = const { Cell::new(false) };
}

fn backlog() -> MutexGuard<'static, Backlog> {
    BACKLOG.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Drops a producer's resources with the GIL held. Their deleters may wait for the GIL, so a thread
/// that Python does not know leaves them to one that it does. They leak once finalisation has
/// begun.
#[inline]
pub(super) fn drop_attached<T: Send + 'static>(value: T) {
    if !is_running() {
        mem::forget(value);
    } else if let Some(thread) = thread_state().filter(|&thread| !is_stranger(thread)) {
        // SAFETY: it is this thread's state, and the interpreter was running just now.
        let Some(_gil) = (unsafe { Gil::ensure(thread) }) else { return mem::forget(value) };
        drop(value);
    } else {
        postpone(Box::new(value));
    }
}

/// Gives up a reference if this thread holds the GIL and another reference keeps the object, so that no
/// code runs. Says whether it did.
///
/// # Safety
///
/// The caller owns a reference to `object`.
#[inline]
pub(super) unsafe fn let_go_if_shared(object: *mut ffi::PyObject) -> bool {
    // With no GIL another thread could let go after the test, and the stable ABI cannot see who has it.
    let is_alone = cfg!(not(any(Py_GIL_DISABLED, Py_LIMITED_API)))
        && is_running()
        && thread_state().is_some_and(holds_gil);
    // SAFETY: the object is alive, and this thread holds the GIL.
    let is_shared = is_alone && unsafe { ffi::Py_REFCNT(object) } > 1;
    if is_shared {
        // SAFETY: the reference is the caller's to give up, and the GIL is held.
        unsafe { ffi::Py_DECREF(object) };
    }
    is_shared
}

/// Drops a Rust value now, though it may hold `Py<_>` references. A panic does not escape.
pub(super) fn drop_anywhere<T: Send + 'static>(value: T) {
    let Some(thread) = thread_state() else {
        if !is_running() {
            return mem::forget(value);
        }
        // PyO3 knows that this thread is not attached, and queues the references.
        return drop_shallow(value);
    };
    if is_running() && is_stranger(thread) {
        postpone(Box::new(value));
    } else if is_running() || FINALIZER.get() {
        // SAFETY: it is this thread's state, and the interpreter ran just now or is finalised by this
        // thread.
        let Some(_gil) = (unsafe { Gil::ensure(thread) }) else { return mem::forget(value) };
        // SAFETY: this thread holds the GIL, so attaching only brings PyO3's record up to date.
        unsafe { Python::attach_unchecked(|_| drop_shallow(value)) };
    } else {
        mem::forget(value);
    }
}

/// Runs a drop on an attached thread, whose pending exception is set aside meanwhile.
#[inline]
pub(super) fn drop_here(_: Python<'_>, drop: impl FnOnce()) {
    // SAFETY: the token proves that this thread holds the GIL.
    let _gil = unsafe { Gil::held(None) };
    drop();
}

/// It has a queue of its own, so that a link that must wait is still dropped inside
/// [`drop_anywhere`].
fn drop_shallow<T: 'static>(value: T) {
    std::thread_local!(static VALUES: DropQueue = const { DropQueue::new() });
    DropQueue::run(&VALUES, move || drop(value));
}

/// Runs a long copy, or a drop's wait for a device, with the GIL released, if this thread may be holding it.
pub(super) fn without_gil(wait: &mut (dyn FnMut() + Send)) {
    let may_hold = |thread: &_| cfg!(Py_LIMITED_API) || holds_gil(*thread);
    let Some(thread) =
        thread_state().filter(may_hold).filter(|&thread| is_running() && !is_stranger(thread))
    else {
        return wait();
    };
    // SAFETY: it is this thread's state, and the interpreter was running just now.
    let Some(_gil) = (unsafe { Gil::ensure(thread) }) else { return wait() };
    // SAFETY: this thread holds the GIL, so attaching only brings PyO3's record up to date.
    unsafe { Python::attach_unchecked(|py| py.detach(wait)) };
}

/// Runs a user's code that C or a framework has called, with the GIL released and PyO3 aware of that.
///
/// The caller may have released the GIL above a Rust frame, where PyO3 would take it to be held. It
/// fails if the thread is Python's, and can no longer take the GIL to put that right.
#[cfg(feature = "function")]
pub fn detached(work: &mut (dyn FnMut() + Send)) -> Result<(), &'static str> {
    let reason = "Python is exiting, or this thread belongs to another interpreter";
    let Some(thread) = thread_state() else {
        // A C program may never start Python.
        if hooks::HAS_RUN.load(Ordering::Relaxed) && !is_running() {
            return Err(reason);
        }
        work();
        return Ok(());
    };
    if !is_running() || is_stranger(thread) {
        return Err(reason);
    }
    // This may come before any import or export, and a child must not count this thread at the gate.
    #[cfg(unix)]
    fork::guard_locks();
    // SAFETY: it is this thread's state, and the interpreter was running just now.
    let _gil = unsafe { Gil::ensure(thread) }.ok_or(reason)?;
    // SAFETY: this thread holds the GIL, so attaching only brings PyO3's record up to date.
    unsafe { Python::attach_unchecked(|py| py.detach(work)) };
    Ok(())
}

/// Drops what other threads have left. Every import and export starts here.
#[inline]
pub(super) fn catch_up(py: Python<'_>) -> PyResult<()> {
    if BEHIND.load(Ordering::Relaxed) { catch_up_slowly(py) } else { Ok(()) }
}

#[cold]
fn catch_up_slowly(py: Python<'_>) -> PyResult<()> {
    // SAFETY: the thread is attached, so it has an interpreter.
    let interpreter = unsafe { ffi::PyInterpreterState_Get() };
    // SAFETY: that interpreter is alive.
    INTERPRETER
        .store(unsafe { ffi::PyInterpreterState_GetID(interpreter) } as isize, Ordering::Relaxed);
    if thread_state().is_some_and(is_stranger) {
        return Err(PyRuntimeError::new_err(
            "expected the main interpreter, got a subinterpreter on a thread of another, where dropping a tensor would deadlock before Python 3.12: use the main interpreter, or a thread that the subinterpreter started",
        ));
    }
    hooks::install(py)?;
    drain();
    Ok(())
}

/// Whether this module serves a subinterpreter, and this thread's state belongs to another one. The
/// thread may then hold the GIL under a second state, and would wait for itself if it took it.
#[inline]
fn is_stranger(thread: NonNull<ffi::PyThreadState>) -> bool {
    #[cold]
    fn interpreter_of(thread: NonNull<ffi::PyThreadState>) -> isize {
        // SAFETY: it is this thread's own state, whose interpreter never changes.
        let interpreter = unsafe { ffi::PyThreadState_GetInterpreter(thread.as_ptr()) };
        // SAFETY: an interpreter outlives its thread states, and its identifier is constant.
        unsafe { ffi::PyInterpreterState_GetID(interpreter) as isize }
    }
    let ours = INTERPRETER.load(Ordering::Relaxed);
    ours != 0 && interpreter_of(thread) != ours
}

#[inline]
fn is_running() -> bool {
    // SAFETY: this may be called at any time, on any thread.
    unsafe { ffi::Py_IsInitialized() != 0 }
}

/// Finalisation takes every thread's state, even under a frame that PyO3 holds to be attached. So `None`
/// means a thread that Python does not know only while the interpreter runs.
#[inline]
fn thread_state() -> Option<NonNull<ffi::PyThreadState>> {
    // SAFETY: this needs no GIL, and gives null when there is no interpreter.
    NonNull::new(unsafe { ffi::PyGILState_GetThisThreadState() })
}

/// Whether this thread surely holds the GIL. The stable ABI cannot tell.
#[inline]
fn holds_gil(thread: NonNull<ffi::PyThreadState>) -> bool {
    #[cfg(Py_LIMITED_API)]
    let current = ptr::null_mut();
    #[cfg(not(Py_LIMITED_API))]
    // SAFETY: this needs no GIL. It gives the attached thread state, or before 3.12 that of the
    // GIL's holder.
    let current = unsafe { ffi::compat::PyThreadState_GetUnchecked() };
    ptr::eq(current, thread.as_ptr())
}

/// Holds the GIL, with the thread's pending exception set aside.
struct Gil {
    /// `None` if the thread held it already.
    state: Option<ffi::PyGILState_STATE>,
    exception: [*mut ffi::PyObject; 3],
}

// The replacements of `PyErr_Fetch` and `PyErr_Restore` are not in Python 3.11.
#[allow(deprecated)]
impl Gil {
    /// Gives `None` if another thread has begun to finalise the interpreter since the caller looked.
    ///
    /// # Safety
    ///
    /// `thread` is this thread's state, and the rest is as for [`gate::pass`].
    #[inline]
    unsafe fn ensure(thread: NonNull<ffi::PyThreadState>) -> Option<Self> {
        // Before Python 3.12.4, taking the GIL again while a thread's state is being cleared frees
        // it twice.
        // SAFETY: the caller vouches for the thread state and the interpreter.
        let state = if holds_gil(thread) { None } else { Some(unsafe { gate::pass() }?) };
        // SAFETY: the thread had the GIL, or has just taken it.
        Some(unsafe { Self::held(state) })
    }

    /// # Safety
    ///
    /// This thread holds the GIL. Any `state` is from the call that took it, and is ours to release.
    #[inline]
    unsafe fn held(state: Option<ffi::PyGILState_STATE>) -> Self {
        let mut exception = [ptr::null_mut(); 3];
        // SAFETY: the GIL is held.
        if !unsafe { ffi::PyErr_Occurred() }.is_null() {
            let [kind, value, traceback] = &mut exception;
            // SAFETY: the GIL is held, and the three places are writable.
            unsafe { ffi::PyErr_Fetch(kind, value, traceback) };
        }
        Self { state, exception }
    }
}

#[allow(deprecated)]
impl Drop for Gil {
    #[inline]
    fn drop(&mut self) {
        let [kind, value, traceback] = self.exception;
        if !kind.is_null() {
            // SAFETY: the GIL is held, and these are the references that `PyErr_Fetch` gave.
            unsafe { ffi::PyErr_Restore(kind, value, traceback) };
        }
        if let Some(state) = self.state {
            // SAFETY: this pairs with the call in `ensure`, on the same thread since `Gil` is not
            // `Send`.
            unsafe { ffi::PyGILState_Release(state) };
        }
    }
}

#[cold]
fn postpone(value: Box<dyn Send>) {
    extern "C" fn pending_call(_: *mut c_void) -> c_int {
        backlog().queued = false;
        drain();
        0
    }

    let mut backlog = backlog();
    backlog.values.push(value);
    BEHIND.store(true, Ordering::Relaxed);
    if backlog.open && !backlog.queued {
        // If Python's queue is full, the next import or export drains the backlog instead.
        // SAFETY: this needs neither a thread state nor the GIL. The interpreter is alive, because
        // its exit hook, when it is run or dropped, takes the lock held here to clear `open`.
        backlog.queued =
            unsafe { ffi::Py_AddPendingCall(Some(pending_call), ptr::null_mut()) } == 0;
    }
}

#[cold]
fn drain() {
    let values = {
        let mut backlog = backlog();
        let stays =
            INTERPRETER.load(Ordering::Relaxed) != 0 || !hooks::INSTALLED.load(Ordering::Relaxed);
        BEHIND.store(stays, Ordering::Relaxed);
        mem::take(&mut backlog.values)
    };
    drop_attached(values);
}

/// Whether this process was forked from one that had used this module.
static FORKED: AtomicBool = AtomicBool::new(false);

/// What to add to a conflict between claims. A child cannot end the claims of the threads that it
/// lacks, because a claimed value may have moved to a place that its one thread can reach.
pub(super) fn note_on_fork() -> &'static str {
    match FORKED.load(Ordering::Relaxed) {
        true => {
            ". In this forked process, a borrow that another thread held at the fork never ends: fork while no thread is in such a call, or use the `spawn` start method"
        }
        false => "",
    }
}
