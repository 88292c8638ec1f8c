//! A tensor that Python has been given, and the C headers through which consumers share it.

use alloc::boxed::Box;
use alloc::sync::Arc;

use pyo3::prelude::*;

use crate::ffi::{DLManagedTensor, DLManagedTensorVersioned};
use crate::python::claims::{Claim, Registry, Span};
use crate::python::{lifecycle, protocol};
use crate::tensor::{Descriptor, Lender};
use crate::{DeviceOwner, Error, ManagedTensor, Stream};

/// Keeps the memory alive for the `Tensor` object and each of its exports. It is not a Python
/// object, so that a consumer's thread can free it without the GIL.
///
/// Any consumer may be writing to the memory, so Rust reads it only under a new claim.
pub(in crate::python) struct Shared {
    /// Keeps Rust from writing to read-only memory that comes back through a consumer that lost the
    /// flag.
    reservation: Option<Claim>,
    tensor: ManagedTensor,
}

impl Shared {
    /// A tensor is too large to move cheaply, so it goes to the heap before anything else is done.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::python) fn new(py: Python<'_>, tensor: ManagedTensor) -> PyResult<Arc<Self>> {
        let mut shared = Arc::new(Self { reservation: None, tensor });
        Arc::get_mut(&mut shared).expect("a new `Arc` is unique").hand_over(py)?;
        Ok(shared)
    }

    /// For memory that another `Shared` has already handed over.
    pub(super) fn alias(tensor: ManagedTensor) -> Arc<Self> {
        Arc::new(Self { reservation: None, tensor })
    }

    fn hand_over(&mut self, py: Python<'_>) -> PyResult<()> {
        lifecycle::catch_up(py)?;
        // SAFETY: only `copy` reads the memory from here on, and it takes a claim.
        let was_adopted = unsafe { self.tensor.hand_over() };
        if !was_adopted && self.tensor.is_read_only() {
            self.reservation =
                Some(Claim::reserve(Registry::get(py)?, Span::of(self.descriptor())));
        }
        Ok(())
    }

    #[inline]
    pub(in crate::python) fn descriptor(&self) -> &Descriptor {
        self.tensor.descriptor()
    }

    pub(in crate::python) fn hook(&self) -> Option<&dyn DeviceOwner> {
        self.tensor.owner().hook()
    }

    /// Blocks until the work on the tensor's stream is done.
    pub(super) fn wait_for_device(&self) -> Result<(), Error> {
        self.tensor.view().with_hook(|hook| hook.synchronize(self.tensor.stream()))
    }

    #[inline]
    pub(super) fn order_before(&self, stream: Stream) -> Result<(), Error> {
        if self.tensor.device().is_host() {
            return Ok(());
        }
        self.tensor.view().order_before(stream)
    }

    /// A large copy releases the GIL. The claim keeps Rust's writers out meanwhile.
    pub(in crate::python) fn copy(&self, py: Python<'_>) -> PyResult<Arc<Self>> {
        // A claim that the tensor still holds, or its reservation, already keeps writers out.
        let is_guarded = self.reservation.is_some() || self.tensor.owner().is_claimed();
        let _claim = if is_guarded {
            None
        } else {
            Some(
                Claim::shared(Registry::get(py)?, Span::of(self.descriptor()))
                    .ok_or_else(Claim::conflict)?,
            )
        };
        Self::new(py, copy(py, &self.tensor)?)
    }

    /// A versioned header, whose deleter gives up this share. Its shape and strides point into
    /// `self`.
    #[inline]
    pub(in crate::python) fn lend(self: Arc<Self>) -> Box<DLManagedTensorVersioned> {
        unsafe extern "C" fn delete(header: *mut DLManagedTensorVersioned) {
            if !header.is_null() {
                // SAFETY: a deleter is called once, with the header that `lend` boxed.
                let header = unsafe { Box::from_raw(header) };
                // SAFETY: its context is the share that `lend` put there.
                drop(unsafe { Arc::from_raw(header.manager_ctx.cast::<Shared>()) });
            }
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
            if !header.is_null() {
                // SAFETY: a deleter is called once, with the header that `lend_legacy` boxed.
                let header = unsafe { Box::from_raw(header) };
                // SAFETY: its context is the share that `lend_legacy` put there.
                drop(unsafe { Arc::from_raw(header.manager_ctx.cast::<Shared>()) });
            }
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
        // SAFETY: nothing uses the tensor after it loses its owner.
        let owner = unsafe { self.tensor.owner_mut() };
        lifecycle::drop_anywhere(owner.take());
    }
}

/// Copies a host tensor. If it is large, the GIL is released meanwhile.
pub(in crate::python) fn copy(
    py: Python<'_>,
    tensor: &ManagedTensor,
) -> Result<ManagedTensor, Error> {
    let view = tensor.view();
    if tensor.descriptor().is_large() { py.detach(|| view.copy()) } else { view.copy() }
}
