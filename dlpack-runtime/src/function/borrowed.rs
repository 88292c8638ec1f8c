//! A call from a host that lends raw tensors, its outputs included: C, TVM FFI or XLA.

use alloc::boxed::Box;
use alloc::ffi::CString;
use alloc::format;
use alloc::string::String;
use core::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::OnceLock;

use super::{Argument, Call, CallError, Function, Parameter, Runner, Scalar};
use crate::error::{Error, error};
use crate::ffi::{DLPACK_FLAG_BITMASK_READ_ONLY, DLTensor};
use crate::tensor::{Descriptor, ManagedTensor, Owner};
use crate::value::Stream;

/// A table of claims, which can be used on any thread.
pub(crate) trait Claims: Sync {
    /// An owner that holds nothing but a shared claim on the tensor's memory.
    fn claim(&'static self, descriptor: &Descriptor) -> Result<Owner, Error>;
}

/// The Python layer sets it when it first needs the table itself.
pub(crate) static CLAIMS: OnceLock<&'static dyn Claims> = OnceLock::new();

/// Makes this thread fit to run a user's code, and runs it there. Otherwise it says why it cannot.
pub type Around = fn(&mut (dyn FnMut() + Send)) -> Result<(), &'static str>;

impl Argument {
    /// Borrows a host's tensor for `parameter`, and claims it if there are [`CLAIMS`]. The header is
    /// copied, and an error names the parameter.
    ///
    /// # Safety
    ///
    /// `raw.shape` and `raw.strides` are each null or readable for `raw.ndim` values. Until the argument
    /// is dropped:
    ///
    /// - The memory is *alive*, and nothing outside the call writes to it. If the parameter is written,
    ///   so may the memory be, and nothing outside the call reads it. The call's other arguments may
    ///   overlap it, and so may whatever holds a claim.
    /// - If it is on a device, `stream` is one of that device, on which the data is ready.
    ///
    /// The argument is used only for `parameter`, in a [`Call`].
    pub(crate) unsafe fn borrow(
        raw: &DLTensor,
        parameter: &Parameter,
        stream: Stream,
    ) -> Result<Self, Error> {
        let blame = |error| parameter.blame(error);
        let flags = if parameter.is_written { 0 } else { DLPACK_FLAG_BITMASK_READ_ONLY };
        // SAFETY: the caller vouches for the header, and that a written parameter may be written.
        let mut descriptor = unsafe { Descriptor::read(raw, Some(flags)) }.map_err(blame)?;
        if !descriptor.is_on_host() {
            // SAFETY: the caller vouches that the data is ready on this stream.
            unsafe { descriptor.set_stream(stream) };
        }
        let owner = match CLAIMS.get() {
            Some(claims) => claims.claim(&descriptor).map_err(blame)?,
            None => Owner::NONE,
        };
        // SAFETY: the caller vouches for the memory for as long as the argument, and so the owner, lives.
        // A call only lends its tensors, and before that it refuses a written one that overlaps another.
        Ok(Self::new(Some(unsafe { ManagedTensor::from_parts(descriptor, owner) }), true))
    }
}

impl Function {
    /// How a host other than eager Python runs the function, or else why it cannot.
    pub(crate) fn runner(&self) -> Result<&Runner, Error> {
        self.runner.as_ref().map_err(|&reason| error!(Unsupported, "{reason}"))
    }

    /// The whole call, for a host that passes the outputs in. There is an argument for each tensor, and a
    /// value for each of the [`scalars`](Self::scalars).
    pub(crate) fn call(
        &self,
        arguments: &mut [Argument],
        scalars: &[Scalar<'_>],
    ) -> Result<(), CallError> {
        let runner = self.runner()?;
        let call = Call::new(self, arguments, (runner.sizes)(scalars)?, &|_| true)?;
        call.run(arguments, |arguments| (runner.body)(scalars, arguments))
    }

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

/// A copy of a host's string.
pub(super) fn text(bytes: &[u8], name: &str) -> Result<Scalar<'static>, Error> {
    let text = core::str::from_utf8(bytes).map_err(|error| {
        error!(Value, "`{name}`: expected UTF-8, got a string that is not: {error}")
    })?;
    Ok(Scalar::Text(String::from(text).into()))
}

/// A message for a host that would take a NUL for its end.
pub(super) fn c_string(message: &str) -> CString {
    CString::new(message.replace('\0', "\\0")).unwrap_or_default()
}

/// The kind of a [`CallError`], from which a host chooses its own code or exception.
#[derive(Clone, Copy)]
pub(crate) enum Cause {
    Refused(crate::error::ErrorKind),
    Failed,
    Panicked,
}
