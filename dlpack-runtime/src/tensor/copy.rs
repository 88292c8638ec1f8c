//! Explicit copies of a host tensor into contiguous memory.

use super::allocation::Allocation;
use super::descriptor::{Address, Descriptor};
use super::managed::ManagedTensor;
use super::owner::Owner;
use super::view::TensorView;
use crate::cast::Cast;
use crate::error::Error;
use crate::gather::{Elements, gather};
use crate::value::{Axes, Device, Layout, Order};

/// A copy of this many elements takes about a millisecond, and so can repay taking a lock again.
const LARGE: usize = 1 << 20;

impl Descriptor {
    /// Whether a copy takes long enough that other threads should be let run meanwhile.
    #[inline]
    pub(crate) fn is_large(&self) -> bool {
        self.layout().count() >= LARGE
    }

    /// The bytes that a contiguous copy takes.
    pub(crate) fn copy_bytes(&self) -> Result<usize, Error> {
        let Some(element) = self.element_bytes() else { return Ok(self.span_bytes()) };
        let bytes = self.layout().count() as u128 * element as u128;
        isize::try_from(bytes).map(isize::unsigned_abs).map_err(|_| Allocation::failed(bytes))
    }

    /// Copies the elements to `target`. `order` applies to all but the last `item_rank` axes.
    ///
    /// # Safety
    ///
    /// The memory is on the host. Its span is alive and not written during the call, apart from any
    /// private gaps. `target` is a separate block with room for [`copy_bytes`](Self::copy_bytes),
    /// all of which this initialises.
    pub(crate) unsafe fn copy_to(&self, target: *mut u8, order: Order, item_rank: usize) {
        if self.layout().count() == 0 {
            return;
        }
        let Some(element) = self.element_bytes() else {
            let source = self.first().base;
            // SAFETY: packed elements are contiguous, so the span is the whole copy.
            return unsafe { source.copy_to_nonoverlapping(target, self.span_bytes()) };
        };
        let mut reordered = None;
        let source = self.elements_in(order, item_rank, element, &mut reordered);
        // SAFETY: the layout is not empty, and the descriptor proves that its offsets fit `isize`.
        // Reordering axes changes neither. The caller vouches for both memories.
        unsafe { gather(&source, target) }
    }

    /// As [`copy_to`](Self::copy_to), converting each element.
    ///
    /// # Safety
    ///
    /// As for [`copy_to`](Self::copy_to), but `cast` is from this dtype, and `target` has room for the
    /// converted elements. They are all initialised if this succeeds.
    pub(crate) unsafe fn cast_to(
        &self,
        cast: Cast,
        target: *mut u8,
        order: Order,
        item_rank: usize,
    ) -> Result<(), Error> {
        if self.layout().count() == 0 {
            return Ok(());
        }
        let mut reordered = None;
        let source = self.elements_in(order, item_rank, cast.source_size(), &mut reordered);
        // SAFETY: the layout is not empty, and the descriptor proves that its offsets fit `isize`.
        // Reordering axes changes neither. The caller vouches for the dtype and both memories.
        unsafe { cast.run(&source, target) }
    }

    /// The elements, of `item` bytes each, with the axes arranged so that their row-major order is `order`.
    #[inline]
    fn elements_in<'a>(
        &'a self,
        order: Order,
        item_rank: usize,
        item: usize,
        reordered: &'a mut Option<Axes>,
    ) -> Elements<'a> {
        let (shape, strides) = match order {
            Order::RowMajor => (self.layout().shape(), self.layout().strides()),
            Order::ColumnMajor => {
                let (shape, strides) = reordered.insert(self.layout().to_axes()).parts_mut();
                let outer = shape.len().saturating_sub(item_rank);
                shape[..outer].reverse();
                strides[..outer].reverse();
                (&*shape, &*strides)
            }
        };
        let (first, private_gaps) = (self.first().base.cast_const(), self.has_private_gaps());
        Elements { first, shape, strides, item, private_gaps }
    }

    /// Runs the copy that the import of an owned tensor makes. It goes through this thread's
    /// `CopyRunner`, if one waits for this tensor.
    pub(crate) fn run_copy(
        &self,
        copy: &(dyn Fn() -> Result<(), Error> + Sync),
    ) -> Result<(), Error> {
        #[cfg(feature = "std")]
        {
            let mut outcome = None;
            CopyRunner::offer(self, &mut || outcome = Some(copy()));
            if let Some(outcome) = outcome {
                return outcome;
            }
        }
        copy()
    }

    /// A writable, row-major copy on the CPU, aligned to 256 bytes.
    ///
    /// # Safety
    ///
    /// The span is alive and not written during the call, apart from any private gaps.
    pub(crate) unsafe fn copy(&self) -> Result<ManagedTensor, Error> {
        self.check_host()?;
        let (allocation, start) = Allocation::aligned(self.copy_bytes()?, 1, false)?;
        // SAFETY: the memory is on the host, the caller vouches for the rest, and the new block has room.
        unsafe { self.copy_to(start.as_ptr(), Order::RowMajor, 0) };
        let layout = Layout::row_major(self.layout().shape())?;
        let first = Address::at(start.as_ptr());
        let mut copy =
            Self::with_padding(first, Device::CPU, self.dtype(), self.is_padded(), layout)?;
        // SAFETY: the allocation is new, so its owner is exclusive.
        unsafe { copy.set_writable(true) };
        // SAFETY: the allocation holds the whole span, initialised, so it covers the descriptor.
        Ok(unsafe { ManagedTensor::from_parts(copy, Owner::heap(allocation)) })
    }
}

#[cfg(feature = "std")]
pub(crate) use runner::CopyRunner;

#[cfg(feature = "std")]
mod runner {
    use core::cell::Cell;
    use core::marker::PhantomData;

    use super::Descriptor;

    type Run = fn(&mut (dyn FnMut() + Send));

    // A tensor's address, and the function that is to run its copy.
    std::thread_local!(static WAITING: Cell<Option<(usize, Run)>> = const { Cell::new(None) });

    /// While it lives, the import of one large tensor on this thread makes its copy through a host's
    /// function, which may release the host's lock.
    ///
    /// No other copy does: its caller may hold a lock of its own, for which another thread then waits
    /// with the host's.
    pub(crate) struct CopyRunner(PhantomData<*const ()>);

    impl CopyRunner {
        /// `address` is that of the tensor's first element.
        #[inline(never)]
        pub(crate) fn new(address: usize, run: Run) -> Self {
            WAITING.set(Some((address, run)));
            Self(PhantomData)
        }

        pub(super) fn offer(tensor: &Descriptor, copy: &mut (dyn FnMut() + Send)) {
            let waiting = if tensor.is_large() { WAITING.take() } else { None };
            match waiting {
                Some((address, run)) if address == tensor.first().base.addr() => run(copy),
                _ => {}
            }
        }
    }

    impl Drop for CopyRunner {
        fn drop(&mut self) {
            WAITING.set(None);
        }
    }
}

impl TensorView<'_> {
    /// Copies a host tensor into a new one that is writable, contiguous and aligned to 256 bytes.
    ///
    /// # Errors
    ///
    /// If the tensor is not on the host, or the copy is too large to allocate.
    pub fn copy(&self) -> Result<ManagedTensor, Error> {
        // SAFETY: the view covers its descriptor, so the memory is alive and frozen.
        unsafe { self.descriptor().copy() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::gather::samples::Case;

    /// `with_source` audits each read.
    #[test]
    fn a_copy_of_a_lent_view_reads_none_of_its_gaps() {
        let case = Case { private_gaps: true, ..Case::new(&[500], &[2], 1) };
        case.with_source(&mut fastrand::Rng::with_seed(1), |source, elements| {
            // SAFETY: the elements are readable for as long as this closure runs.
            let view = unsafe { TensorView::from_raw_parts(source.first, [500], [2]) }.unwrap();
            assert_eq!(view.copy().unwrap().view().as_slice::<u8>().unwrap(), elements);
        });
    }
}
