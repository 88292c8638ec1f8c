//! A call's failure as words, for a host that takes neither a Rust error nor a panic.

use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use core::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{CallError, Function};
use crate::error::ErrorKind;

/// Makes this thread fit to run a user's code, and runs it there. Otherwise it says why it cannot.
pub type Around = fn(&mut (dyn FnMut() + Send)) -> Result<(), &'static str>;

impl Function {
    /// Runs `work` inside `around`, and says in words how it failed, even if that was by a panic.
    pub(crate) fn report(
        &self,
        around: Around,
        work: impl FnOnce() -> Result<(), CallError> + Send,
    ) -> Result<(), (Cause, String)> {
        let (mut work, mut outcome) = (Some(work), Ok(()));
        // An error's words and its drop are the user's code too.
        let mut run = || {
            let work = || work.take().map_or(Ok(()), |work| work().map_err(|e| self.explain(e)));
            outcome = catch_unwind(AssertUnwindSafe(work))
                .unwrap_or_else(|payload| Err((Cause::Panicked, self.explain_panic(payload))));
        };
        around(&mut run).map_err(|reason| (Cause::Failed, reason.into()))?;
        outcome
    }

    fn explain(&self, error: CallError) -> (Cause, String) {
        match error {
            CallError::Refused(error) => {
                (Cause::Refused(error.kind()), self.refusal(error).for_host())
            }
            CallError::Failed(text) => (Cause::Failed, text),
            CallError::Host(error) => (Cause::Failed, format!("{error}")),
            CallError::Panicked(payload) => (Cause::Panicked, self.explain_panic(payload)),
        }
    }

    fn explain_panic(&self, payload: Box<dyn Any + Send>) -> String {
        let (name, text) = (self.name, payload.downcast_ref::<String>().map(String::as_str));
        let message = match text.or(payload.downcast_ref::<&str>().copied()) {
            Some(text) => format!("{name} panicked: {text}"),
            None => format!("{name} panicked"),
        };
        // A payload's `Drop` may panic too, and that must not reach the host.
        let _ = catch_unwind(AssertUnwindSafe(|| drop(payload))).map_err(core::mem::forget);
        message
    }
}

/// A message for a host that would take a NUL for its end.
pub(super) fn c_string(message: &str) -> CString {
    CString::new(message.replace('\0', "\\0")).unwrap_or_default()
}

/// The kind of a [`CallError`], from which a host chooses its own code or exception.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    Refused(ErrorKind),
    Failed,
    Panicked,
}
