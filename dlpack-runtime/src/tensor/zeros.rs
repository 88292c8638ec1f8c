//! Tensors of zeros: new ones, and outputs that a caller supplied.

use super::allocation::Allocation;
use super::descriptor::{Address, Descriptor, extent};
use super::managed::ManagedTensor;
use super::owner::Owner;
use super::view::TensorViewMut;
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

impl TensorViewMut<'_> {
    /// Sets every element to zero, which is valid for each dtype. The gaps are not touched.
    pub(crate) fn zero_if_on_host(&mut self) {
        let tensor = self.descriptor();
        let layout = tensor.layout();
        if !tensor.is_on_host() || layout.count() == 0 {
            return;
        }
        match tensor.element_bytes().filter(|_| layout.has_gaps()) {
            // SAFETY: the view is exclusive and on the host, and with no gaps its span is all elements.
            None => unsafe { tensor.start().base.write_bytes(0, tensor.span_bytes()) },
            // SAFETY: the view is exclusive and on the host, and these are its elements.
            Some(bytes) => unsafe {
                zero_each(tensor.first().base, layout.shape(), layout.strides(), bytes)
            },
        }
    }
}

/// # Safety
///
/// `first` and the axes describe writable elements of `bytes` each, whose offsets fit `isize`.
unsafe fn zero_each(first: *mut u8, shape: &[i64], strides: &[i64], bytes: usize) {
    match (shape, strides) {
        // SAFETY: the caller vouches for the elements of this axis, which lie side by side.
        (&[size], [1]) => unsafe { first.write_bytes(0, size as usize * bytes) },
        ([size, shape @ ..], [stride, strides @ ..]) => {
            for index in 0..*size {
                let first = first.wrapping_offset((index * stride) as isize * bytes as isize);
                // SAFETY: the index is on the axis, so the rest describes some of the same elements.
                unsafe { zero_each(first, shape, strides, bytes) };
            }
        }
        // SAFETY: with no axes left, `first` is an element.
        _ => unsafe { first.write_bytes(0, bytes) },
    }
}
