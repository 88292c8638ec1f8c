//! The answer to `__dlpack__`: its four keywords, and the capsule that frees its tensor if nobody
//! takes it.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::ffi::CStr;

use pyo3::ffi::{PyCapsule_GetPointer, PyCapsule_IsValid, PyCapsule_New, PyObject};
use pyo3::prelude::*;

use super::Shared;
use crate::Device;
use crate::ffi::{self, DLDeviceType, DLManagedTensor, DLManagedTensorVersioned};
use crate::python::errors::refusal;
use crate::python::protocol::{self, LEGACY, VERSIONED};

/// The keywords of `__dlpack__`.
pub(super) struct Request<'a, 'py> {
    pub(super) stream: Option<&'a Bound<'py, PyAny>>,
    pub(super) max_version: Option<(i64, i64)>,
    pub(super) dl_device: Option<(i32, i32)>,
    pub(super) copy: Option<bool>,
}

impl<'py> Request<'_, 'py> {
    /// `for_reader` lets read-only data into a legacy capsule.
    pub(super) fn answer(
        self,
        py: Python<'py>,
        shared: &Arc<Shared>,
        for_reader: bool,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Self { stream, max_version, dl_device, copy } = self;
        let descriptor = shared.descriptor();
        let ours = descriptor.device();
        let wanted = dl_device.map(|(kind, id)| Device::new(DLDeviceType(kind), id));
        // Pinned and managed memory are CPU memory too, so they can be given as that with no copy.
        let reaches_cpu = ours.is_host() || ours.is_managed();
        if let Some(wanted) =
            wanted.filter(|&wanted| wanted != ours && !(wanted == Device::CPU && reaches_cpu))
        {
            return Err(refusal!(
                "expected `dl_device` to be {ours}, where the data is, got {wanted}: import it there, and let the framework move it"
            ));
        }
        let names_no_stream = stream.is_none();
        let stream = protocol::requested_stream(stream, wanted.unwrap_or(ours))?;
        let copy = copy == Some(true);
        let to_cpu = wanted == Some(Device::CPU);
        // A consumer that names a stream would not expect a copy on the CPU.
        let may_copy = descriptor.is_on_host() || (reaches_cpu && names_no_stream);
        if copy && !(to_cpu || (wanted.is_none() && may_copy)) {
            return Err(refusal!(
                "expected `copy=True` only for a copy on the CPU, got it for {ours}: import with no copy, and let the framework make one"
            ));
        }
        let is_legacy = max_version.is_none_or(|(major, _)| major < 1);
        if is_legacy && descriptor.is_read_only() && !copy && !for_reader {
            // JAX passes no `copy` on, so the copy must be made before it asks.
            let remedy = match descriptor.is_on_host() {
                true => {
                    "go through a copy in NumPy, as in `jax.numpy.asarray(numpy.array(x))`, or pass `x.__dlpack__(copy=True)` where a capsule is taken"
                }
                false if reaches_cpu => "pass a copy, such as `numpy.from_dlpack(x, copy=True)`",
                false => "pass a copy on that device, such as `torch.from_dlpack(x).clone()`",
            };
            return Err(refusal!(
                "expected `max_version=(1, 0)` or later, because a legacy capsule cannot say that this tensor is read-only: {remedy}"
            ));
        }

        let mut shared = Arc::clone(shared);
        if ours.is_managed() && (copy || to_cpu) {
            shared = shared.on_cpu(py)?;
        }
        if copy {
            shared = shared.copy(py)?;
        }
        if let Some(stream) = stream {
            shared.order_before(stream)?;
        }
        if names_no_stream {
            // NumPy asks like this, and then reads on the host. But so may a consumer on the device,
            // which needs no such hook.
            shared.synchronize_if_able(py)?;
        }
        let device = wanted.unwrap_or(shared.descriptor().device());
        if is_legacy {
            return legacy_capsule(py, shared, device);
        }
        let mut header = shared.lend();
        header.dl_tensor.device = device.into();
        if copy {
            header.flags |= ffi::DLPACK_FLAG_BITMASK_IS_COPIED;
        }
        wrap(py, header)
    }
}

/// It does not say whether the tensor is read-only: the caller must know that the consumer will not
/// write.
pub(in crate::python) fn legacy_capsule(
    py: Python<'_>,
    shared: Arc<Shared>,
    device: Device,
) -> PyResult<Bound<'_, PyAny>> {
    if shared.descriptor().is_padded() {
        return Err(refusal!(
            "expected `max_version=(1, 0)` or later, because a legacy capsule cannot say that these elements are padded"
        ));
    }
    let mut header = shared.lend_legacy();
    header.dl_tensor.device = device.into();
    wrap(py, header)
}

/// A managed tensor of either kind.
trait Header {
    const CAPSULE: &CStr;

    fn deleter(&self) -> Option<unsafe extern "C" fn(*mut Self)>;
}

impl Header for DLManagedTensorVersioned {
    const CAPSULE: &CStr = VERSIONED;

    fn deleter(&self) -> Option<unsafe extern "C" fn(*mut Self)> {
        self.deleter
    }
}

impl Header for DLManagedTensor {
    const CAPSULE: &CStr = LEGACY;

    fn deleter(&self) -> Option<unsafe extern "C" fn(*mut Self)> {
        self.deleter
    }
}

fn wrap<H: Header>(py: Python<'_>, header: Box<H>) -> PyResult<Bound<'_, PyAny>> {
    let header = Box::into_raw(header);
    // SAFETY: the thread is attached, the name is static, and the destructor expects this pointer.
    let capsule = unsafe { PyCapsule_New(header.cast(), H::CAPSULE.as_ptr(), Some(destroy::<H>)) };
    // SAFETY: that gave a new reference, or null with an exception set.
    let capsule = unsafe { Bound::from_owned_ptr_or_err(py, capsule) };
    // SAFETY: with no capsule, the header is still ours.
    capsule.inspect_err(|_| unsafe { delete(header) })
}

/// A consumer renames the capsule when it takes the tensor.
unsafe extern "C" fn destroy<H: Header>(capsule: *mut PyObject) {
    // SAFETY: Python calls this with the capsule. The call never sets an exception.
    if unsafe { PyCapsule_IsValid(capsule, H::CAPSULE.as_ptr()) } != 0 {
        // SAFETY: the capsule has this name, so this cannot fail.
        let header = unsafe { PyCapsule_GetPointer(capsule, H::CAPSULE.as_ptr()) };
        // SAFETY: nobody took the header that `wrap` put there.
        unsafe { delete(header.cast::<H>()) };
    }
}

/// # Safety
///
/// The caller owns the header, and gives it up.
unsafe fn delete<H: Header>(header: *mut H) {
    // SAFETY: the header is alive.
    if let Some(deleter) = unsafe { &*header }.deleter() {
        // SAFETY: it is the header's own deleter, and the caller's right to call it.
        unsafe { deleter(header) };
    }
}
