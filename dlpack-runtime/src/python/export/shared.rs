//! A tensor that Python has been given, and the C headers through which consumers share it.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::mem::ManuallyDrop;
use core::ptr::NonNull;

use pyo3::prelude::*;

use crate::ffi::{DLManagedTensor, DLManagedTensorVersioned};
use crate::python::claims::{Claim, Span};
use crate::python::{lifecycle, protocol};
use crate::tensor::Descriptor;
use crate::{DeviceOwner, Error, ManagedTensor, Stream};

/// Keeps the memory alive for the `Tensor` object and each of its exports. It is not a Python object, so that
/// a consumer's thread can free it without the GIL.
///
/// Any consumer may be writing to the memory, so Rust reads it only under a new claim.
pub(in crate::python) struct Shared {
    /// Keeps Rust from writing to read-only memory that comes back through a consumer that lost the flag.
    reservation: Option<Claim>,
    tensor: ManuallyDrop<ManagedTensor>,
}

impl Shared {
    #[inline]
    pub(in crate::python) fn new(py: Python<'_>, mut tensor: ManagedTensor) -> PyResult<Arc<Self>> {
        lifecycle::catch_up(py);
        // SAFETY: only `copy` reads the memory from here on, and it takes a claim.
        let was_adopted = unsafe { tensor.hand_over() };
        let reservation = match !was_adopted && tensor.is_read_only() {
            true => Some(Claim::reserve(py, Span::of(tensor.descriptor()))?),
            false => None,
        };
        Ok(Arc::new(Self { reservation, tensor: ManuallyDrop::new(tensor) }))
    }

    #[inline]
    pub(in crate::python) fn descriptor(&self) -> &Descriptor {
        self.tensor.descriptor()
    }

    pub(in crate::python) fn hook(&self) -> Option<&dyn DeviceOwner> {
        self.tensor.view().owner()?.hook()
    }

    #[inline]
    pub(super) fn order_before(&self, stream: Stream) -> Result<(), Error> {
        if self.tensor.device().is_host() {
            return Ok(());
        }
        self.tensor.view().order_before(stream)
    }

    pub(super) fn copy(&self, py: Python<'_>) -> PyResult<Arc<Self>> {
        // A claim that the tensor still holds, or its reservation, already keeps writers out.
        let is_guarded = self.reservation.is_some()
            || self.tensor.view().owner().is_some_and(|owner| owner.is_claimed());
        let _claim =
            if is_guarded { None } else { Some(Claim::shared(py, Span::of(self.descriptor()))?) };
        Self::new(py, self.tensor.view().copy()?)
    }

    /// A versioned header, whose deleter gives up this share. Its shape and strides point into `self`.
    #[inline]
    pub(in crate::python) fn lend(self: Arc<Self>) -> Box<DLManagedTensorVersioned> {
        unsafe extern "C" fn delete(header: *mut DLManagedTensorVersioned) {
            // SAFETY: a deleter is called once, with the header that `lend` boxed.
            let header =
                NonNull::new(header).map(|header| unsafe { Box::from_raw(header.as_ptr()) });
            // SAFETY: its context is the share that `lend` put there.
            drop(
                header.map(|header| unsafe { Arc::from_raw(header.manager_ctx.cast::<Shared>()) }),
            );
        }
        Box::new(DLManagedTensorVersioned {
            version: protocol::VERSION,
            flags: self.descriptor().flags(),
            dl_tensor: self.descriptor().to_raw(),
            manager_ctx: Arc::into_raw(self).cast_mut().cast(),
            deleter: Some(delete),
        })
    }

    /// Likewise a legacy header, which has no flags.
    pub(super) fn lend_legacy(self: Arc<Self>) -> Box<DLManagedTensor> {
        unsafe extern "C" fn delete(header: *mut DLManagedTensor) {
            // SAFETY: a deleter is called once, with the header that `lend_legacy` boxed.
            let header =
                NonNull::new(header).map(|header| unsafe { Box::from_raw(header.as_ptr()) });
            // SAFETY: its context is the share that `lend_legacy` put there.
            drop(
                header.map(|header| unsafe { Arc::from_raw(header.manager_ctx.cast::<Shared>()) }),
            );
        }
        Box::new(DLManagedTensor {
            dl_tensor: self.descriptor().to_raw(),
            manager_ctx: Arc::into_raw(self).cast_mut().cast(),
            deleter: Some(delete),
        })
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        // The claim goes first: once the memory is freed, another array may get its address.
        self.reservation = None;
        // SAFETY: `tensor` is not used after this.
        lifecycle::drop_anywhere(unsafe { ManuallyDrop::take(&mut self.tensor) });
    }
}
