//! Asking a producer for its tensor, through its exchange table or through `__dlpack__`.

use alloc::string::ToString;
use core::ffi::c_int;
use core::ptr;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyDict};

use super::capsule;
use crate::ffi::DLManagedTensorVersioned;
use crate::python::errors::refusal;
use crate::python::protocol::{Streams, VERSION};
use crate::python::route::Exchange;
use crate::{Device, ManagedTensor, Stream};

/// The tensor is ready on the producer's current stream.
///
/// # Safety
///
/// `exchange` is the table of the object's type.
pub(super) unsafe fn by_table(
    object: &Bound<'_, PyAny>,
    exchange: Exchange,
) -> PyResult<ManagedTensor> {
    // SAFETY: the caller's promise is the same.
    unsafe { Answer::of(object, exchange) }?.into_tensor(object.py())
}

/// The tensor that a table has given up, which leaks unless one of these methods takes it.
pub(super) struct Answer {
    pointer: *mut DLManagedTensorVersioned,
    exchange: Exchange,
}

impl Answer {
    /// # Safety
    ///
    /// `exchange` is the table of the object's type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn of(object: &Bound<'_, PyAny>, exchange: Exchange) -> PyResult<Self> {
        let mut pointer = ptr::null_mut();
        // SAFETY: the caller vouches for the table, and the thread is attached.
        check(object.py(), unsafe {
            (exchange.from_python)(object.as_ptr().cast(), &mut pointer)
        })?;
        Ok(Self { pointer, exchange })
    }

    /// The quick way to what [`into_tensor`](Self::into_tensor) gives, for a plain one on the CPU.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn into_usual(self) -> Result<ManagedTensor, Self> {
        // SAFETY: as in `into_tensor`. If it is not taken, `self` still has it.
        unsafe { ManagedTensor::from_raw_usual(self.pointer) }.ok_or(self)
    }

    #[inline]
    pub(super) fn into_tensor(self, py: Python<'_>) -> PyResult<ManagedTensor> {
        // SAFETY: on success a table gives up a versioned tensor. `adopt` keeps its deleter to threads
        // that hold the GIL.
        let mut tensor = unsafe { ManagedTensor::from_raw(self.pointer) }?;
        if !tensor.device().is_host() {
            let stream = current_stream(py, self.exchange, tensor.device())?;
            // SAFETY: the protocol has the table's tensors ready on the producer's current stream.
            unsafe { tensor.set_stream(stream) };
        }
        Ok(protect_if_copied(tensor))
    }
}

/// It runs the producer's code, and resumes any panic that the producer passes on.
fn current_stream(py: Python<'_>, exchange: Exchange, device: Device) -> PyResult<Stream> {
    if Streams::of(device).is_none() {
        return Ok(Stream::LEGACY_DEFAULT);
    }
    let current_stream = exchange.current_stream.ok_or_else(|| {
        refusal!("expected an exchange table that names its stream on {device}, got a null `current_work_stream`: pass the result of its `__dlpack__()`")
    })?;
    let mut handle = ptr::null_mut();
    // SAFETY: the thread is attached, and `handle` is writable.
    check(py, unsafe { current_stream(device.kind(), device.id(), &mut handle) })?;
    // SAFETY: the producer vouches for its own stream.
    Ok(unsafe { Stream::from_raw(handle) })
}

#[inline]
fn check(py: Python<'_>, status: c_int) -> PyResult<()> {
    match status {
        0 => Ok(()),
        _ => Err(PyErr::take(py).unwrap_or_else(|| {
            refusal!("the producer's exchange table failed, and gave no reason")
        })),
    }
}

/// `stream` is always passed, because PyTorch's default is not to synchronise. `None` suits every
/// device: on a GPU the standard makes it the legacy default.
pub(super) fn by_method(
    object: &Bound<'_, PyAny>,
    stream: Option<usize>,
) -> PyResult<ManagedTensor> {
    let py = object.py();
    let call = |with_stream: bool, with_version: bool| {
        let keywords = PyDict::new(py);
        if with_stream {
            keywords.set_item(intern!(py, "stream"), stream)?;
        }
        if with_version {
            keywords.set_item(intern!(py, "max_version"), (VERSION.major, VERSION.minor))?;
        }
        object.call_method(intern!(py, "__dlpack__"), (), Some(&keywords))
    };
    // A subclass of `TypeError`, such as PyArrow's, is a refusal and not an unknown keyword.
    let is_about_the_call = |error: &PyErr| error.get_type(py).is(py.get_type::<PyTypeError>());
    let retry = |earlier: PyErr, with_stream| {
        call(with_stream, false).inspect_err(|error| {
            // A producer may raise one object each time, which must not become its own context.
            if !error.value(py).is(earlier.value(py)) {
                set_context(py, error, earlier);
            }
        })
    };

    let mut result = call(true, true);
    result = match result {
        Err(error) if is_about_the_call(&error) => retry(error, true),
        result => result,
    };
    result = match result {
        Err(error)
            if stream.is_none()
                && is_about_the_call(&error)
                && error.to_string().contains("keyword") =>
        {
            retry(error, false)
        }
        result => result,
    };
    let result = result?;
    match result.cast::<PyCapsule>() {
        Ok(result) => capsule::take(result).map(protect_if_copied),
        Err(_) => Err(refusal!(
            "expected `__dlpack__` to return a DLPack capsule, got {}",
            result.get_type().fully_qualified_name()?
        )),
    }
}

/// A producer may answer with a copy. Writes to it would never reach the caller's object.
#[cfg_attr(not(debug_assertions), inline(always))]
fn protect_if_copied(tensor: ManagedTensor) -> ManagedTensor {
    let (mut descriptor, owner) = tensor.into_parts();
    if owner.is_copied() {
        descriptor.make_read_only();
    }
    // SAFETY: these are the parts of one tensor, which has only lost a right.
    unsafe { ManagedTensor::from_parts(descriptor, owner) }
}

/// Shows `earlier` in the traceback of `error`. PyO3 has this only from 0.29.
pub(super) fn set_context(py: Python<'_>, error: &PyErr, earlier: PyErr) {
    let (error, earlier) = (error.value(py).as_ptr(), earlier.into_value(py).into_ptr());
    // SAFETY: the thread is attached and both are live exceptions, so the call may take over the new
    // reference to the second.
    unsafe { pyo3::ffi::PyException_SetContext(error, earlier) };
}
