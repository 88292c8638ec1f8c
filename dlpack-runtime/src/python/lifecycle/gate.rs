//! Keeps the interpreter from finalising while a thread is on its way to the GIL.
//!
//! `PyGILState_Ensure` crashes once finalisation has ended, and a thread may lose the processor for that
//! long after it saw the interpreter running. So such threads are counted, and exit waits for them.
//!
//! It is the exit hook that closes the gate. Without one, as before the first import or export, a thread
//! runs the same risk as any other caller of that function.

use core::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use core::time::Duration;
use std::thread;

use pyo3::ffi;

use super::{FINALIZER, without_gil};

/// How many threads are in [`pass`], and the bit [`CLOSED`].
static PASSING: AtomicUsize = AtomicUsize::new(0);
const CLOSED: usize = 1 << (usize::BITS - 1);

/// Whether the exit handlers have run. From Python 3.15, exit may still join a thread that a late one started.
static CLOSING: AtomicBool = AtomicBool::new(false);

/// Takes the GIL, unless another thread has closed the gate.
///
/// # Safety
///
/// This thread has a state. It has just seen the interpreter running, or it is the one that finalises.
pub(super) unsafe fn pass() -> Option<ffi::PyGILState_STATE> {
    let is_open = PASSING.fetch_add(1, Ordering::AcqRel) & CLOSED == 0;
    // SAFETY: the exit hook closes the gate before finalisation begins, and not while this thread is
    // counted. The thread that finalises may take the GIL for as long as it has a state.
    let state = (is_open || FINALIZER.get()).then(|| unsafe { ffi::PyGILState_Ensure() });
    PASSING.fetch_sub(1, Ordering::AcqRel);
    let taken = ffi::PyGILState_STATE::PyGILState_UNLOCKED;
    if state != Some(taken) || !CLOSING.load(Ordering::Relaxed) || FINALIZER.get() {
        return state;
    }
    // Threads that came round again could keep the gate open for ever, so this one waits until it is shut.
    // SAFETY: this undoes the call above.
    unsafe { ffi::PyGILState_Release(taken) };
    while PASSING.load(Ordering::Acquire) & CLOSED == 0 {
        pause();
    }
    None
}

/// The thread that finalises calls it with the GIL. It has the GIL when the gate closes, so that a thread
/// which is turned away seldom gets to raise an exception in Python.
pub(super) fn close() {
    CLOSING.store(true, Ordering::Relaxed);
    let shut = || PASSING.compare_exchange(0, CLOSED, Ordering::AcqRel, Ordering::Acquire);
    while shut().is_err_and(|passing| passing & CLOSED == 0) {
        without_gil(&mut pause);
    }
}

fn pause() {
    thread::sleep(Duration::from_millis(1));
}

/// For the child of a fork, which is exiting only if its one thread was the one to finalise.
#[cfg(unix)]
pub(super) fn forget_other_threads() {
    let is_exiting = FINALIZER.get();
    PASSING.fetch_and(if is_exiting { CLOSED } else { 0 }, Ordering::Relaxed);
    CLOSING.fetch_and(is_exiting, Ordering::Relaxed);
}
