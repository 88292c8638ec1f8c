//! The one allocation of an export: the C header, its shape and strides, and the Rust value.

use alloc::boxed::Box;
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::ptr::{self, NonNull};

use super::owner::Hold;
use super::{Holder, Link, Loan, ManagedTensor, Owner};
use crate::error::{Error, Rejected};
use crate::ffi::{self, DLManagedTensorVersioned, DLPackVersion};
use crate::value::Axes;

/// The part of an export that does not depend on the value's type.
#[repr(C)]
struct Head {
    managed: DLManagedTensorVersioned,
    axes: Axes,
    /// The buffer inside the value that lent the memory, still exclusively borrowed.
    holder: Option<NonNull<dyn Holder>>,
    /// Writable memory that the value reads as `bool`s.
    bools: Option<NonNull<[u8]>>,
}

#[repr(C)]
struct Block<T> {
    head: Head,
    value: T,
}

/// Owns a block that [`export`] completed, until it is dropped or given to a consumer.
pub(super) struct Export(NonNull<Head>);

impl Export {
    #[inline]
    fn head(&self) -> &Head {
        // SAFETY: the head is initialised, and no consumer has its address yet.
        unsafe { self.0.as_ref() }
    }

    #[inline]
    pub(super) fn holder(&self) -> Option<&dyn Holder> {
        // SAFETY: the loan borrowed the holder exclusively for the life of the value, and `self` has
        // taken over that borrow.
        self.head().holder.map(|holder| unsafe { holder.as_ref() })
    }

    /// Moves the memory out of the value, which is left with an empty buffer.
    #[cfg(feature = "python")]
    pub(super) fn vacate(&mut self) -> Option<Owner> {
        // SAFETY: the head is initialised, and `&mut self` is the only way to it.
        let head = unsafe { self.0.as_mut() };
        let mut holder = head.holder.take()?;
        head.bools = None;
        // SAFETY: as in `holder`, and `&mut self` makes the use exclusive.
        Some(unsafe { holder.as_mut() }.vacate())
    }

    #[inline]
    pub(super) fn flags(&self) -> u64 {
        self.head().managed.flags
    }

    #[inline]
    pub(super) fn into_raw(self) -> *mut DLManagedTensorVersioned {
        ManuallyDrop::new(self).0.as_ptr().cast()
    }
}

impl Drop for Export {
    #[inline]
    fn drop(&mut self) {
        if let Some(deleter) = self.head().managed.deleter {
            // SAFETY: this is the block's own deleter, and a drop runs once.
            unsafe { deleter(self.0.as_ptr().cast()) }
        }
    }
}

/// A block that holds its value but has no head yet. If it is dropped, so is the value.
struct Unfinished<T>(NonNull<Block<T>>);

impl<T> Unfinished<T> {
    #[inline]
    fn new(value: T) -> Self {
        /// It cannot unwind, so the value need not wait in memory for a clean-up.
        #[inline]
        extern "C" fn allocate<T>() -> NonNull<Block<T>> {
            NonNull::from(Box::leak(Box::<Block<T>>::new_uninit())).cast()
        }
        let block = Self(allocate());
        // SAFETY: the pointer is to the value's place in the new block.
        unsafe { block.value().write(value) };
        block
    }

    #[inline]
    fn value(&self) -> *mut T {
        // SAFETY: this only computes the address of a field of the live block.
        unsafe { &raw mut (*self.0.as_ptr()).value }
    }

    /// Moves the value out and frees the block.
    ///
    /// # Safety
    ///
    /// `self` is not used or dropped afterwards.
    unsafe fn take(&mut self) -> T {
        // SAFETY: `new` wrote the value, and this is its only read.
        let value = unsafe { self.value().read() };
        // SAFETY: the block came from a box of this type, which drops no contents.
        drop(unsafe { Box::from_raw(self.0.as_ptr().cast::<MaybeUninit<Block<T>>>()) });
        value
    }

    #[cold]
    fn reject(self, error: Error) -> Rejected<T> {
        // SAFETY: `ManuallyDrop` keeps `self` from being dropped.
        Rejected::new(error, unsafe { ManuallyDrop::new(self).take() })
    }
}

impl<T> Drop for Unfinished<T> {
    fn drop(&mut self) {
        // SAFETY: nothing uses `self` after its drop.
        drop(unsafe { self.take() });
    }
}

/// Moves `value` to its final address, and exports the tensor that `lend` borrows from it there.
///
/// The value is not touched again until it is dropped or rejected, so the loan stays good.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn export<T: Send + 'static>(
    value: T,
    lend: impl for<'a> FnOnce(&'a mut T) -> Result<Loan<'a>, Error>,
) -> Result<ManagedTensor, Rejected<T>> {
    let block = Unfinished::new(value);
    // SAFETY: the value is initialised, and this is its only borrow. It ends with the loan on an
    // error, and otherwise when the deleter runs.
    let loan = lend(unsafe { &mut *block.value() });
    let Loan { mut descriptor, link, bools, .. } = match loan {
        Ok(loan) if !loan.descriptor.private_gaps => loan,
        Ok(loan) => {
            let expected =
                "an owned array, or a view with no gaps, because a consumer may read them";
            return Err(block.reject(loan.descriptor.layout_error(expected, "export a copy")));
        }
        Err(error) => return Err(block.reject(error)),
    };
    let holder = match link {
        Link::Held(holder) => Some(NonNull::from(holder)),
        Link::None | Link::Shared(_) => None,
    };
    descriptor.legacy = false;

    let pointer = block.0.cast::<Head>();
    let managed = DLManagedTensorVersioned {
        version: DLPackVersion {
            major: ffi::DLPACK_MAJOR_VERSION,
            minor: ffi::DLPACK_MINOR_VERSION,
        },
        manager_ctx: pointer.as_ptr().cast(),
        deleter: Some(delete::<T>),
        flags: descriptor.flags(),
        dl_tensor: descriptor.to_raw_with(ptr::null(), ptr::null()),
    };
    // SAFETY: the head is the first field of the block, and does not overlap the borrowed value.
    unsafe { pointer.write(Head { managed, axes: descriptor.layout().to_axes(), holder, bools }) };
    mem::forget(block);

    // SAFETY: the head was just written. Only this field is borrowed, and it is never written again.
    let (shape, strides) = unsafe { &(*pointer.as_ptr()).axes }.parts();
    // SAFETY: likewise, and the two fields are distinct.
    let tensor = unsafe { &mut (*pointer.as_ptr()).managed.dl_tensor };
    (tensor.shape, tensor.strides) = (shape.as_ptr().cast_mut(), strides.as_ptr().cast_mut());

    let owner = Owner::new(Hold::Export(Export(pointer)));
    #[cfg(feature = "cudarc")]
    let owner = if holder.is_none() { super::cuda::fence(&descriptor, owner) } else { owner };
    // SAFETY: the loan's promises last while the value is untouched, which is until the owner drops.
    Ok(unsafe { ManagedTensor::from_parts(descriptor, owner) })
}

unsafe extern "C" fn delete<T>(managed: *mut DLManagedTensorVersioned) {
    let Some(block) = NonNull::new(managed.cast::<Block<T>>()) else { return };
    // SAFETY: a deleter is called once, with the block that `export` completed.
    if let Some(mut bools) = unsafe { (*block.as_ptr()).head.bools } {
        // SAFETY: the loan borrowed these bytes exclusively, and every consumer is done with them.
        repair_bools(unsafe { bools.as_mut() });
    }
    // SAFETY: the block came from a box of this layout, and is wholly initialised.
    let block = unsafe { Box::from_raw(block.as_ptr()) };
    contain_panic(move || drop(block));
}

/// A consumer can view booleans as bytes and store a 2, which the value's `Drop` must not meet.
#[cold]
fn repair_bools(bytes: &mut [u8]) {
    if super::check_bools(bytes).is_err() {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
}

/// Keeps a panic from unwinding into C. Without `std`, it aborts at the `extern "C"` boundary.
#[inline]
pub(crate) fn contain_panic(work: impl FnOnce()) {
    #[cfg(feature = "std")]
    {
        use std::panic::{AssertUnwindSafe, catch_unwind};
        if let Err(payload) = catch_unwind(AssertUnwindSafe(work)) {
            // The payload's own drop may panic too.
            mem::forget(catch_unwind(AssertUnwindSafe(move || drop(payload))));
        }
    }
    #[cfg(not(feature = "std"))]
    work();
}
