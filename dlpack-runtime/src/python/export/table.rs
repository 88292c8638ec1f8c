//! The C exchange table of `Tensor`.

use alloc::boxed::Box;
use alloc::ffi::CString;
use core::ffi::{c_char, c_int, c_void};
use core::ptr::{self, NonNull};
use std::panic::{AssertUnwindSafe, catch_unwind};

use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use super::{Shared, Tensor};
use crate::error::{Error, error};
use crate::ffi::{
    DLDeviceType, DLManagedTensorVersioned, DLPackExchangeAPI, DLPackExchangeAPIHeader, DLTensor,
};
use crate::python::errors::refusal;
use crate::python::protocol;
use crate::value::Axes;
use crate::{Device, ErrorKind, ManagedTensor, Stream};

#[repr(transparent)]
struct Table(DLPackExchangeAPI);

// SAFETY: the table is never written, and its one raw pointer is null.
unsafe impl Sync for Table {}

static TABLE: Table = Table(DLPackExchangeAPI {
    header: DLPackExchangeAPIHeader { version: protocol::VERSION, prev_api: ptr::null_mut() },
    managed_tensor_allocator: Some(allocate),
    managed_tensor_from_py_object_no_sync: Some(from_python),
    managed_tensor_to_py_object_no_sync: Some(to_python),
    // This one is optional, and a bare `DLTensor` could not say that it is read-only.
    dltensor_from_py_object_no_sync: None,
    current_work_stream: Some(current_stream),
});

pub(super) fn capsule(py: Python<'_>) -> PyResult<Bound<'_, PyCapsule>> {
    // SAFETY: the table is a static, and Python never unloads an extension module.
    unsafe {
        PyCapsule::new_with_pointer(py, NonNull::from(&TABLE).cast(), protocol::EXCHANGE_TABLE)
    }
}

/// Stores the result of `work` in `out` and gives 0, or sets its exception and gives -1.
///
/// # Safety
///
/// The thread may take the GIL, and `out` is writable.
unsafe fn report<T>(out: *mut *mut T, work: impl FnOnce(Python<'_>) -> PyResult<*mut T>) -> c_int {
    let work = |py: Python<'_>| {
        let result = catch_unwind(AssertUnwindSafe(|| work(py)));
        result
            .unwrap_or_else(|_| Err(refusal!("the tensor's stream hook panicked")))
            .map_err(|error| error.restore(py))
    };
    // SAFETY: the caller vouches for the thread.
    let Ok(result) = (unsafe { Python::attach_unchecked(work) }) else { return -1 };
    // SAFETY: the caller vouches for `out`.
    unsafe { out.write(result) };
    0
}

unsafe extern "C" fn from_python(
    object: *mut c_void,
    out: *mut *mut DLManagedTensorVersioned,
) -> c_int {
    let work = |py: Python<'_>| {
        // SAFETY: the consumer passes a live object.
        let object = unsafe { Borrowed::from_ptr(py, object.cast()) };
        let tensor = object.cast::<Tensor>()?;
        let shared = tensor.get().shared();
        // The consumer will work on the stream that `current_stream` names, which cannot depend on
        // the tensor.
        shared.order_before(Stream::LEGACY_DEFAULT)?;
        Ok(Box::into_raw(shared.clone().lend()))
    };
    // SAFETY: the consumer holds the GIL, and passes a place for the result.
    unsafe { report(out, work) }
}

unsafe extern "C" fn to_python(
    tensor: *mut DLManagedTensorVersioned,
    out: *mut *mut c_void,
) -> c_int {
    let work = |py: Python<'_>| {
        // SAFETY: the consumer gives up the tensor, ready on the stream that `current_stream`
        // names.
        let tensor = unsafe { ManagedTensor::from_raw(tensor) }?;
        Ok(Tensor::new(py, Shared::new(py, tensor)?)?.into_ptr().cast())
    };
    // SAFETY: the consumer holds the GIL, and passes a place for the result.
    unsafe { report(out, work) }
}

unsafe extern "C" fn current_stream(_: DLDeviceType, _: i32, out: *mut *mut c_void) -> c_int {
    // SAFETY: the consumer passes a place for the result.
    unsafe { out.write(Stream::LEGACY_DEFAULT.as_raw()) };
    0
}

unsafe extern "C" fn allocate(
    prototype: *mut DLTensor,
    out: *mut *mut DLManagedTensorVersioned,
    context: *mut c_void,
    set_error: Option<unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char)>,
) -> c_int {
    // SAFETY: the consumer passes a header whose shape has `ndim` values.
    let result = unsafe { zeroed_like(prototype) }.map(ManagedTensor::into_raw);
    // SAFETY: the consumer passes a place for the result.
    unsafe { out.write(*result.as_ref().unwrap_or(&ptr::null_mut())) };
    let Err(error) = result else { return 0 };
    if let Some(set_error) = set_error {
        let kind =
            if error.kind() == ErrorKind::OutOfMemory { c"MemoryError" } else { c"BufferError" };
        let message = CString::new(error.for_host()).unwrap_or_default();
        // SAFETY: it is the consumer's function with its context, and both strings outlive the
        // call.
        unsafe { set_error(context, kind.as_ptr(), message.as_ptr()) };
    }
    -1
}

/// # Safety
///
/// `prototype` is null or readable, and its `shape` is null or has `ndim` values.
unsafe fn zeroed_like(prototype: *const DLTensor) -> Result<ManagedTensor, Error> {
    // SAFETY: the caller vouches for the header.
    let prototype = unsafe { prototype.as_ref() }
        .filter(|raw| raw.ndim == 0 || (raw.ndim > 0 && !raw.shape.is_null()));
    let prototype = prototype.ok_or_else(|| {
        error!(
            Malformed,
            "expected a prototype with a shape, got a null pointer or a negative rank"
        )
    })?;
    let device = Device::from(prototype.device);
    if device != Device::CPU {
        return Err(error!(
            Device,
            "expected to allocate on the CPU, got {device}: use a framework's allocator"
        ));
    }
    let rank = prototype.ndim as usize;
    Axes::check_rank(rank)?;
    let shape = match rank {
        0 => &[],
        // SAFETY: with axes `shape` is not null, and the caller vouches for its length.
        _ => unsafe { core::slice::from_raw_parts(prototype.shape, rank) },
    };
    ManagedTensor::zeroed(prototype.dtype.into(), shape)
}
