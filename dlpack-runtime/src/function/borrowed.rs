//! A call from a host that lends raw tensors, its outputs included: C, TVM FFI or XLA.

use alloc::string::String;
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
}

/// A copy of a host's string.
pub(super) fn text(bytes: &[u8], name: &str) -> Result<Scalar<'static>, Error> {
    let text = core::str::from_utf8(bytes).map_err(|error| {
        error!(Value, "`{name}`: expected UTF-8, got a string that is not: {error}")
    })?;
    Ok(Scalar::Text(String::from(text).into()))
}
