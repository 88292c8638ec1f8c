//! A block of the global allocator, with its element type forgotten.

use alloc::alloc::{Layout, alloc, alloc_zeroed, dealloc};
use alloc::vec::Vec;
use core::mem::ManuallyDrop;
use core::ptr::NonNull;

use super::huge_pages::advise_huge_pages;
use crate::error::{Error, error};
use crate::value::Element;

/// The alignment that DLPack recommends, and that JAX, TensorFlow and TVM rely on.
const ALIGNMENT: usize = 256;

/// Frees its block when dropped. A block of size zero was never allocated.
pub(crate) struct Allocation {
    block: NonNull<u8>,
    layout: Layout,
}

impl Allocation {
    /// # Safety
    ///
    /// The caller gives up a block that the global allocator gave for `layout`.
    #[inline]
    pub(super) unsafe fn from_raw(block: NonNull<u8>, layout: Layout) -> Self {
        Self { block, layout }
    }

    #[inline]
    pub(super) fn start(&self) -> NonNull<u8> {
        self.block
    }

    /// Takes over a vector's block. Returns it with the address of the first element.
    #[inline]
    pub(crate) fn from_vec<T: Element>(vec: Vec<T>) -> (Self, NonNull<u8>) {
        let mut vec = ManuallyDrop::new(vec);
        // SAFETY: this is the layout with which a `Vec` allocates, so it is valid.
        let layout = unsafe {
            Layout::from_size_align_unchecked(vec.capacity() * size_of::<T>(), align_of::<T>())
        };
        // SAFETY: a `Vec`'s pointer is never null.
        let block = unsafe { NonNull::new_unchecked(vec.as_mut_ptr()) }.cast();
        (Self { block, layout }, block)
    }

    /// Allocates `bytes` at an address aligned to 256 and to `align`. Returns the block and that address.
    pub(crate) fn aligned(
        bytes: usize,
        align: usize,
        zeroed: bool,
    ) -> Result<(Self, NonNull<u8>), Error> {
        let align = align.max(ALIGNMENT);
        // Aligning by hand lets the allocator give untouched zero pages, which it does only for
        // small alignments.
        let layout =
            bytes.checked_add(align).and_then(|size| Layout::from_size_align(size, 1).ok());
        let layout = layout.ok_or_else(|| Self::failed(bytes as u128))?;
        // SAFETY: the size is at least `ALIGNMENT`, so it is not zero.
        let block = unsafe { (if zeroed { alloc_zeroed } else { alloc })(layout) };
        let block = NonNull::new(block).ok_or_else(|| Self::failed(bytes as u128))?;
        // SAFETY: the step is less than `align`, which the block has to spare.
        let start = unsafe { block.add(block.addr().get().wrapping_neg() & (align - 1)) };
        advise_huge_pages(start.as_ptr(), bytes);
        Ok((Self { block, layout }, start))
    }

    #[cold]
    pub(crate) fn failed(bytes: u128) -> Error {
        error!(
            OutOfMemory,
            "{bytes} bytes are more than can be allocated: work on a smaller part, or keep a broadcast tensor strided"
        )
    }
}

impl Drop for Allocation {
    #[inline]
    fn drop(&mut self) {
        if self.layout.size() != 0 {
            // SAFETY: the global allocator gave this block for this layout, and only `self` owns it.
            unsafe { dealloc(self.block.as_ptr(), self.layout) }
        }
    }
}
