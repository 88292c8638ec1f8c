//! The same memory under another description, for a consumer that would refuse the true one.

use alloc::boxed::Box;
use alloc::sync::Arc;

use pyo3::prelude::*;

use super::Shared;
use crate::tensor::{CustomOwner, Descriptor, Owner};
use crate::{Device, DeviceOwner, Error, ManagedTensor};

struct Original(Arc<Shared>);

impl CustomOwner for Original {
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        self.0.hook()
    }
}

impl Shared {
    /// Pinned or managed memory as CPU memory, once no device is working on it.
    pub(in crate::python) fn on_cpu(self: Arc<Self>, py: Python<'_>) -> Result<Arc<Self>, Error> {
        let tensor = self.descriptor();
        if tensor.device() == Device::CPU {
            return Ok(self);
        } else if tensor.device().is_managed() {
            self.synchronize(py)?;
        } else {
            tensor.check_host()?;
        }
        let (dtype, padded, layout) = (tensor.dtype(), tensor.is_padded(), tensor.layout().clone());
        let label = Descriptor::with_padding(tensor.first(), Device::CPU, dtype, padded, layout)?;
        // SAFETY: only the device differs. The host may read pinned memory, and managed memory now that
        // it is idle. Python is trusted to start no work that conflicts with a read.
        Ok(unsafe { self.relabel(label) })
    }

    /// Waits for the work on managed memory. It does so each time, because Python may have started more.
    pub(super) fn synchronize(&self, py: Python<'_>) -> Result<(), Error> {
        if self.descriptor().span_bytes() == 0 {
            return Ok(());
        }
        py.detach(|| self.wait_for_device())
    }

    /// # Safety
    ///
    /// `label` has the span of `self`, no bytes of it are gaps in only one of the two, and it is on the
    /// host only if the host may read that memory.
    unsafe fn relabel(self: Arc<Self>, mut label: Descriptor) -> Arc<Self> {
        // SAFETY: the elements are the same memory, so the same writes are allowed.
        unsafe { label.set_writable(!self.descriptor().is_read_only()) };
        // SAFETY: and the same work writes to them.
        unsafe { label.set_stream(self.descriptor().stream()) };
        // SAFETY: the share keeps the span alive, and the result is only ever a `Shared`, which
        // reads it under a new claim.
        Self::alias(unsafe {
            ManagedTensor::from_parts(label, Owner::custom(Box::new(Original(self))))
        })
    }
}
