//! The same memory under another description, for a consumer that would refuse the true one.

use alloc::boxed::Box;
use alloc::sync::Arc;

use pyo3::prelude::*;

use super::Shared;
use crate::driver::lacks_synchronize;
use crate::error::error;
use crate::tensor::{CustomOwner, Descriptor, Owner};
use crate::value::Layout;
use crate::{DataType, Device, DeviceOwner, Error, ManagedTensor, ffi};

struct Original(Arc<Shared>);

impl CustomOwner for Original {
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        self.0.hook()
    }
}

impl Shared {
    /// Pinned or managed memory as CPU memory, once no device is working on it.
    pub(in crate::python) fn on_cpu(self: Arc<Self>, py: Python<'_>) -> Result<Arc<Self>, Error> {
        self.on_nth_cpu(py, 0)
    }

    /// Likewise with this id. JAX can split the CPU into several devices.
    pub(in crate::python) fn on_nth_cpu(
        self: Arc<Self>,
        py: Python<'_>,
        id: i32,
    ) -> Result<Arc<Self>, Error> {
        let (tensor, cpu) = (self.descriptor(), Device::new(ffi::kDLCPU, id));
        if tensor.device() == cpu {
            return Ok(self);
        } else if tensor.device().is_managed() {
            self.synchronize(py)?;
        } else {
            tensor.check_host()?;
        }
        let (dtype, padded, layout) = (tensor.dtype(), tensor.is_padded(), tensor.layout().clone());
        let label = Descriptor::with_padding(tensor.first(), cpu, dtype, padded, layout)?;
        // SAFETY: only the device differs. The host may read pinned memory, and managed memory now that
        // it is idle. Python is trusted to start no work that conflicts with a read.
        Ok(unsafe { self.relabel(label) })
    }

    /// Packed four-bit elements as pairs along the last axis, which is then half as long.
    pub(in crate::python) fn in_pairs(self: Arc<Self>) -> Result<Arc<Self>, Error> {
        let tensor = self.descriptor();
        let (dtype, mut shape) = (tensor.dtype(), tensor.layout().shape().to_vec());
        let is_packed = dtype.element_bits() == 4 && !tensor.is_padded();
        let Some(last) = shape.last_mut().filter(|last| is_packed && **last % 2 == 0) else {
            return Err(error!(
                DataType,
                "expected packed {dtype} with a last axis of even size, because PyTorch holds it in pairs, got {tensor}: pack it, and reshape or pad that axis"
            ));
        };
        *last /= 2;
        let pair = DataType::new(dtype.code(), dtype.bits(), 2 * dtype.lanes());
        let label =
            Descriptor::new(tensor.first(), tensor.device(), pair, Layout::row_major(&shape)?)?;
        // SAFETY: packed elements are row-major with no gaps, so half as many pairs fill the same bytes,
        // on the same device.
        Ok(unsafe { self.relabel(label) })
    }

    /// Waits for the work on managed memory. It does so each time, because Python may have started more.
    fn synchronize(&self, py: Python<'_>) -> Result<(), Error> {
        if self.descriptor().span_bytes() == 0 {
            return Ok(());
        }
        py.detach(|| self.wait_for_device())
    }

    /// Likewise, if the memory is managed and has such a hook.
    #[inline]
    pub(super) fn synchronize_if_able(&self, py: Python<'_>) -> Result<(), Error> {
        if !self.descriptor().device().is_managed() {
            return Ok(());
        }
        match self.synchronize(py) {
            Err(error) if lacks_synchronize(&error) => Ok(()),
            outcome => outcome,
        }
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
        // SAFETY: the caller vouches that the label has the span that the share keeps alive. The
        // result is only ever a `Shared`, which reads it under a new claim.
        Self::alias(unsafe {
            ManagedTensor::from_parts(label, Owner::custom(Box::new(Original(self))))
        })
    }
}
