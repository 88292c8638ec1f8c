//! The handle of a CUDA or ROCm stream.

use core::ffi::c_void;
use core::fmt;
use core::hash::{Hash, Hasher};

use crate::error::{Error, Remedy, error};

/// A CUDA or ROCm stream, on which a tensor's data is ready. It does not own the stream.
#[derive(Clone, Copy)]
pub struct Stream {
    handle: usize,
    /// Only some allocation keeps it alive, and this value may have outlived that.
    lent: bool,
}

impl Stream {
    /// The legacy default stream. Host memory reports it too.
    pub const LEGACY_DEFAULT: Self = Self::new(0);
    /// CUDA's per-thread default stream, of whichever thread uses the tensor.
    pub const PER_THREAD_DEFAULT: Self = Self::new(2);

    const fn new(handle: usize) -> Self {
        Self { handle, lent: false }
    }

    /// Wraps a `cudaStream_t` or a `hipStream_t`. Null and `cudaStreamLegacy` are the legacy default.
    ///
    /// # Safety
    ///
    /// `handle` is a stream of the device that it is used with, and stays one for as long as this
    /// value or a tensor that reports it is used. Stream hooks pass it to the driver.
    pub unsafe fn from_raw(handle: *mut c_void) -> Self {
        match handle.expose_provenance() {
            1 => Self::LEGACY_DEFAULT,
            handle => Self::new(handle),
        }
    }

    /// A CUDA stream that lives as long as the memory that reports it. No other memory can move to it.
    ///
    /// # Safety
    ///
    /// `handle` is a stream for as long as that memory lives.
    pub(crate) unsafe fn lent(handle: *mut c_void) -> Self {
        match handle.expose_provenance() {
            // Each thread has its own per-thread default, and the legacy default follows them all.
            0..=2 => Self::LEGACY_DEFAULT,
            handle => Self { handle, lent: true },
        }
    }

    /// The same stream, for memory that vouches for it only while it is borrowed.
    pub(crate) fn borrowed(self) -> Self {
        Self { lent: self != Self::LEGACY_DEFAULT && self != Self::PER_THREAD_DEFAULT, ..self }
    }

    /// Checks that the stream is sure to exist, so that a tensor can move to it.
    pub(crate) fn check_lasting(self) -> Result<(), Error> {
        if self.lent {
            return Err(error!(
                Stream,
                remedy = Remedy::in_rust(
                    "use `cudarc::KernelArg`, or vouch for it with `Stream::from_raw`"
                ),
                "expected a stream that outlives the tensor, got {self:?}, which ends with the memory that reports it"
            ));
        }
        Ok(())
    }

    /// The driver's handle. It is null for the legacy default.
    pub fn as_raw(self) -> *mut c_void {
        core::ptr::with_exposed_provenance_mut(self.handle)
    }
}

impl Default for Stream {
    fn default() -> Self {
        Self::LEGACY_DEFAULT
    }
}

impl PartialEq for Stream {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.handle == other.handle
    }
}

impl Eq for Stream {}

impl Hash for Stream {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.handle.hash(state);
    }
}

impl fmt::Debug for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Stream({:#x})", self.handle)
    }
}
