//! What both sides of Python's DLPack protocol agree on: capsule names, the version and stream
//! numbers.

use core::ffi::CStr;

use pyo3::prelude::*;

use super::errors::refusal;
use crate::ffi::{self, DLPackVersion};
use crate::{Device, Stream};

pub(super) const VERSION: DLPackVersion =
    DLPackVersion { major: ffi::DLPACK_MAJOR_VERSION, minor: ffi::DLPACK_MINOR_VERSION };

pub(super) const LEGACY: &CStr = c"dltensor";
pub(super) const USED_LEGACY: &CStr = c"used_dltensor";
pub(super) const VERSIONED: &CStr = c"dltensor_versioned";
pub(super) const USED_VERSIONED: &CStr = c"used_dltensor_versioned";
pub(super) const EXCHANGE_TABLE: &CStr = c"dlpack_exchange_api";

/// The answer of `__dlpack_device__`, and the form of `dl_device`.
pub(super) fn device_pair(device: Device) -> (i32, i32) {
    (device.kind().0, device.id())
}

/// The two ways in which the `stream` keyword numbers streams.
#[derive(Clone, Copy)]
pub(super) enum Streams {
    Cuda,
    Rocm,
}

impl Streams {
    pub(super) const LEGACY_ON_CUDA: usize = 1;
    pub(super) const PER_THREAD_ON_CUDA: usize = 2;

    pub(super) fn of(device: Device) -> Option<Self> {
        match device.kind() {
            ffi::kDLCUDA | ffi::kDLCUDAManaged | ffi::kDLCUDAHost => Some(Self::Cuda),
            ffi::kDLROCM | ffi::kDLROCMHost => Some(Self::Rocm),
            _ => None,
        }
    }

    /// The number to pass to a producer.
    pub(super) fn number(self, stream: Stream) -> PyResult<usize> {
        stream.check_lasting()?;
        match self {
            Self::Cuda if stream == Stream::LEGACY_DEFAULT => Ok(Self::LEGACY_ON_CUDA),
            Self::Rocm if stream == Stream::PER_THREAD_DEFAULT => Err(refusal!(
                "expected a stream that DLPack can name on ROCm, got the per-thread default: use the default stream or a handle"
            )),
            _ => Ok(stream.as_raw().addr()),
        }
    }
}

/// The stream on which a consumer wants the data, or `None` if it takes care of that itself.
pub(super) fn requested_stream(
    number: Option<&Bound<'_, PyAny>>,
    device: Device,
) -> PyResult<Option<Stream>> {
    let Some(number) = number else { return Ok(Some(Stream::LEGACY_DEFAULT)) };
    let number: i128 = number.extract()?;
    let expected = match (Streams::of(device), usize::try_from(number)) {
        _ if number == -1 => return Ok(None),
        (Some(Streams::Cuda), Ok(handle @ 1..)) | (Some(Streams::Rocm), Ok(handle @ (0 | 3..))) => {
            // SAFETY: the protocol has the consumer vouch for its stream, as it does for its use of
            // the memory.
            return Ok(Some(unsafe {
                Stream::from_raw(core::ptr::with_exposed_provenance_mut(handle))
            }));
        }
        (Some(Streams::Cuda), _) => {
            "None, -1, 1 (the legacy default), 2 (the per-thread default) or a handle"
        }
        (Some(Streams::Rocm), _) => "None, -1, 0 (the default) or a handle above 2",
        (None, _) => "None or -1",
    };
    Err(refusal!("expected `stream` on {device} to be {expected}, got {number}"))
}

/// Runs `work` as the body of a `with` statement, which is how the frameworks choose a device. The
/// manager is not shown an error, and cannot swallow one.
pub(super) fn within<T>(
    manager: &Bound<'_, PyAny>,
    work: impl FnOnce() -> PyResult<T>,
) -> PyResult<T> {
    let py = manager.py();
    manager.call_method0("__enter__")?;
    let result = work();
    manager.call_method1("__exit__", (py.None(), py.None(), py.None()))?;
    result
}
