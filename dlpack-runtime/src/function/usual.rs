//! The quick way through a call in which every tensor is a plain slice on the host, of the right dtype.
//!
//! It has no refusals of its own. At the first thing that it cannot take, the host starts again with
//! [`Call::new`], before anything has been written.

use super::{Function, Parameter};
use crate::tensor::Descriptor;
use crate::value::{DataType, Device, Layout};

/// The memory of a row-major host tensor that is not empty. Its shape has been checked, and is left out.
#[derive(Clone, Copy)]
pub(crate) struct Dense {
    pub(crate) first: *mut u8,
    pub(crate) dtype: DataType,
    pub(crate) count: usize,
    /// Whether it is an output that was allocated zeroed.
    pub(crate) is_zeroed: bool,
}

// SAFETY: it is plain data. Whoever reads through the pointer needs a promise from elsewhere.
unsafe impl Send for Dense {}
// SAFETY: as for `Send`.
unsafe impl Sync for Dense {}

impl Dense {
    /// A read-only tensor of one axis, unless these are no real address range of whole scalars.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn descriptor(self) -> Option<Descriptor> {
        let layout = Layout::usual(1, |_, packed| (self.count as i64, packed))?;
        Descriptor::usual(self.first, Device::CPU, self.dtype, layout)
    }
}

impl Function {
    /// The first instance that has each tensor's own dtype, which is the one that the general way
    /// chooses too. `dtype(k)` is `None` for a tensor that was left out.
    #[inline]
    pub(crate) fn usual_instance(
        &self,
        dtype: impl Fn(usize) -> Option<DataType>,
    ) -> Option<usize> {
        self.instances.iter().position(|parameters| {
            parameters.iter().enumerate().all(|(k, parameter)| {
                parameter.is_slice
                    && dtype(k).is_none_or(|own| parameter.signature.dtype == Some(own))
            })
        })
    }
}

impl Parameter {
    /// Whether a slice can point there.
    #[inline]
    pub(crate) fn is_aligned(&self, tensor: Dense) -> bool {
        tensor.first.addr() & (self.signature.align.max(tensor.dtype.alignment()) - 1) == 0
    }
}
