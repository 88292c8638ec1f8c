//! The untyped core of the host buffers.

use alloc::vec::Vec;
use core::ptr::NonNull;

use crate::error::Error;
use crate::tensor::{Allocation, Lender, Link, Owner, Place, Region};
use crate::value::{Device, Element, ElementType};

/// `len` valid elements on the host, aligned, of the type that the typed buffer around it names.
///
/// `owner` covers them. If `writable` it is exclusive, and its claim has been upgraded.
pub(crate) struct RawBuffer {
    start: NonNull<u8>,
    len: usize,
    /// The CPU, or the device that pinned or manages adopted memory.
    device: Device,
    writable: Flag,
    owner: Owner,
}

/// A `bool` that fills a word. With padding in a buffer, each move of one would stall the processor.
type Flag = usize;

// SAFETY: the elements are `Send + Sync`, the buffer lends them by Rust's rules, and an `Owner` is `Send`.
unsafe impl Send for RawBuffer {}
// SAFETY: as for `Send`; an `Owner` is `Sync` too.
unsafe impl Sync for RawBuffer {}

impl RawBuffer {
    /// # Safety
    ///
    /// `slice` and `owner` keep the promise that is stated on the type.
    #[inline]
    pub(crate) unsafe fn new<T>(
        slice: NonNull<[T]>,
        device: Device,
        writable: bool,
        owner: Owner,
    ) -> Self {
        Self { start: slice.cast(), len: slice.len(), device, writable: writable.into(), owner }
    }

    #[inline]
    pub(super) const fn empty<T>() -> Self {
        Self {
            start: NonNull::<T>::dangling().cast(),
            len: 0,
            device: Device::CPU,
            writable: 1,
            owner: Owner::NONE,
        }
    }

    #[inline]
    pub(super) fn from_vec<T: Element>(vec: Vec<T>) -> Self {
        let len = vec.len();
        let (allocation, start) = Allocation::from_vec(vec);
        Self { start, len, device: Device::CPU, writable: 1, owner: Owner::heap(allocation) }
    }

    /// Allocates `len` elements, aligned to 256 bytes.
    ///
    /// # Safety
    ///
    /// `T` is an [`Element`], or `len` is zero. Unless `zeroed`, the caller fills the buffer with valid
    /// `T`s before anything reads it.
    pub(crate) unsafe fn allocate<T>(len: usize, zeroed: bool) -> Result<Self, Error> {
        let bytes = len.checked_mul(size_of::<T>());
        let bytes =
            bytes.ok_or_else(|| Allocation::failed(len as u128 * size_of::<T>() as u128))?;
        let (allocation, start) = Allocation::aligned(bytes, align_of::<T>(), zeroed)?;
        Ok(Self { start, len, device: Device::CPU, writable: 1, owner: Owner::heap(allocation) })
    }

    /// Copies a slice, and panics if there is no room.
    ///
    /// # Safety
    ///
    /// `T` is an [`Element`], or the slice is empty.
    #[track_caller]
    pub(super) unsafe fn copy_of<T>(elements: &[T]) -> Self {
        // SAFETY: the caller vouches for `T`, and the copy below fills the buffer.
        let copy = match unsafe { Self::allocate::<T>(elements.len(), false) } {
            Ok(copy) => copy,
            Err(error) => panic!("{error}"),
        };
        let target = copy.start.cast::<T>().as_ptr();
        // SAFETY: the block is new, aligned and has room, and an element is `Copy`.
        unsafe { target.copy_from_nonoverlapping(elements.as_ptr(), elements.len()) };
        copy
    }

    #[inline]
    pub(crate) fn slice<T>(&self) -> NonNull<[T]> {
        NonNull::slice_from_raw_parts(self.start.cast(), self.len)
    }

    /// Gives up the right to write to memory that Rust did not allocate.
    #[inline]
    pub(super) fn freeze_if_adopted(&mut self) {
        self.writable &= Flag::from(self.owner.is_heap() || self.len == 0);
    }

    #[inline]
    pub(crate) fn is_writable(&self) -> bool {
        self.writable != 0
    }

    #[inline]
    pub(crate) fn place<T>(&self) -> Place {
        Place { device: self.device, ..Place::of_slice(self.slice::<T>().as_ptr()) }
    }

    /// # Safety
    ///
    /// `T` is the type of the elements.
    #[inline]
    pub(super) unsafe fn region<T: Element>(&self) -> Region<'_> {
        // SAFETY: the elements are valid while the owner lives, and writing takes `&mut self`.
        unsafe {
            Region::new(self.place::<T>(), ElementType::of::<T>(), false, Link::Shared(&self.owner))
        }
    }

    /// # Safety
    ///
    /// `T` is the type of the elements.
    #[inline]
    pub(super) unsafe fn region_mut<T: Element>(&mut self) -> Region<'_> {
        // SAFETY: the type's promise is the region's, and it holds for as long as the owner lives.
        unsafe {
            Region::new(
                self.place::<T>(),
                ElementType::of::<T>(),
                self.is_writable(),
                Link::Exclusive(self),
            )
        }
    }
}

impl Lender for RawBuffer {
    fn owner(&self) -> &Owner {
        &self.owner
    }

    fn vacate(&mut self) -> Owner {
        // An empty slice needs only an aligned address, which `start` remains.
        self.len = 0;
        self.owner.take()
    }
}
