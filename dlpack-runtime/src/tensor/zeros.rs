//! New tensors on the CPU: of zeros, or filled as they are made.

use super::allocation::Allocation;
use super::descriptor::{Address, Descriptor, extent};
use super::managed::ManagedTensor;
use super::owner::Owner;
use crate::error::Error;
use crate::value::{DataType, Device, Layout, Order};

impl ManagedTensor {
    /// A writable, row-major tensor of zeros on the CPU, aligned to 256 bytes.
    pub(crate) fn zeroed(dtype: DataType, shape: &[i64]) -> Result<Self, Error> {
        Self::zeroed_in(dtype, shape, Order::RowMajor, 0)
    }

    /// Likewise, where `order` applies to all but the last `element_rank` axes.
    pub(crate) fn zeroed_in(
        dtype: DataType,
        shape: &[i64],
        order: Order,
        element_rank: usize,
    ) -> Result<Self, Error> {
        // SAFETY: there is no `fill` to vouch for.
        unsafe { Self::allocate(dtype, shape, order, element_rank, None) }
    }

    /// Likewise, but a `fill` writes the elements in the place of the zeros.
    ///
    /// # Safety
    ///
    /// If `fill` succeeds, it has initialised the whole tensor at the address that it is given.
    pub(super) unsafe fn allocate(
        dtype: DataType,
        shape: &[i64],
        order: Order,
        element_rank: usize,
        fill: Option<&dyn Fn(*mut u8) -> Result<(), Error>>,
    ) -> Result<Self, Error> {
        dtype.validate()?;
        let layout = Layout::contiguous(shape, order, element_rank)?;
        let (_, bytes) = extent(dtype, false, &layout)?;
        let (allocation, start) = Allocation::aligned(bytes, 1, fill.is_none())?;
        fill.map_or(Ok(()), |fill| fill(start.as_ptr()))?;
        let mut descriptor =
            Descriptor::new(Address::at(start.as_ptr()), Device::CPU, dtype, layout)?;
        // SAFETY: the allocation is new, so its owner is exclusive.
        unsafe { descriptor.set_writable(true) };
        // SAFETY: the allocation holds the whole span, zeroed or filled, so it covers the descriptor.
        Ok(unsafe { Self::from_parts(descriptor, Owner::heap(allocation)) })
    }
}
