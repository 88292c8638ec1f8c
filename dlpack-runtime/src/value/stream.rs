//! The handle of a CUDA or ROCm stream.

use core::ffi::c_void;

/// A CUDA or ROCm stream, on which a tensor's data is ready. It does not own the stream.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stream(usize);

impl Stream {
    /// The legacy default stream. Host memory reports it too.
    pub const LEGACY_DEFAULT: Self = Self(0);
    /// CUDA's per-thread default stream.
    pub const PER_THREAD_DEFAULT: Self = Self(2);

    /// Wraps a `cudaStream_t` or a `hipStream_t`. Null and `cudaStreamLegacy` are the legacy default.
    ///
    /// # Safety
    ///
    /// `handle` is a stream of the device that it is used with, and stays one for as long as this
    /// value or a tensor that reports it is used. Stream hooks pass it to the driver.
    pub unsafe fn from_raw(handle: *mut c_void) -> Self {
        match handle.expose_provenance() {
            1 => Self::LEGACY_DEFAULT,
            address => Self(address),
        }
    }

    /// The driver's handle. It is null for the legacy default.
    pub fn as_raw(self) -> *mut c_void {
        core::ptr::with_exposed_provenance_mut(self.0)
    }
}
