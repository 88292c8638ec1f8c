//! The one allocation of an export: the C header, its shape and strides, and the Rust value.

use alloc::alloc::{Layout, alloc, dealloc, handle_alloc_error};
use core::mem::{self, ManuallyDrop};
use core::ptr::{self, NonNull};

use super::owner::Hold;
use super::teardown::contain_panic;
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

/// The memory of a block, which a drop frees.
struct Room {
    head: NonNull<Head>,
    layout: Layout,
}

impl Room {
    /// It cannot unwind, so the value need not wait in memory for a clean-up.
    #[inline]
    #[allow(improper_ctypes_definitions, reason = "only Rust calls it")]
    extern "C" fn allocate(layout: Layout) -> NonNull<Head> {
        // SAFETY: the layout is a block's, which holds a head and so is not empty.
        NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout)).cast()
    }
}

impl Drop for Room {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `allocate` gave this pointer for this layout, and a block has one room at a time.
        unsafe { dealloc(self.head.as_ptr().cast(), self.layout) }
    }
}

/// A block that holds its value. A drop drops the value and then frees the room, even on a panic.
///
/// It does not name the value's type, so that each exported type adds little code to a debug build.
struct Filled {
    room: Room,
    drop_value: unsafe fn(NonNull<Head>),
}

impl Drop for Filled {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: the room holds a value of the function's type, which nothing uses afterwards.
        unsafe { (self.drop_value)(self.room.head) }
    }
}

/// # Safety
///
/// `head` starts a `Block<T>` whose value is initialised, and is not used afterwards.
#[inline]
unsafe fn drop_value<T>(head: NonNull<Head>) {
    // SAFETY: this only computes the address of a field of the live block.
    let value = unsafe { &raw mut (*(head.as_ptr() as *mut Block<T>)).value };
    // SAFETY: the caller gives up the value.
    unsafe { ptr::drop_in_place(value) }
}

/// Moves `value` to its final address, and exports the tensor that `lend` borrows from it there.
///
/// The value is not touched again until it is dropped or rejected, so the loan stays good.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn export<T: Send + 'static>(
    value: T,
    lend: impl for<'a> FnOnce(&'a mut T) -> Result<Loan<'a>, Error>,
) -> Result<ManagedTensor, Rejected<T>> {
    let layout = const { Layout::new::<Block<T>>() };
    let head = Room::allocate(layout);
    // SAFETY: this only computes the address of a field of the new block.
    let place = unsafe { &raw mut (*(head.as_ptr() as *mut Block<T>)).value };
    // SAFETY: the place is aligned for a `T`, and holds none yet.
    unsafe { ptr::write(place, value) };
    let block = Filled { room: Room { head, layout }, drop_value: drop_value::<T> };
    // SAFETY: the value is initialised, and this is its only borrow. It ends with the loan on an
    // error, and otherwise when the deleter runs.
    let loan = lend(unsafe { &mut *place });
    // The block was to clean up after a panic in `lend`.
    mem::forget(block);
    // SAFETY: the loan borrows from the block's value, `delete` suits the block, and nothing else
    // owns it now.
    match unsafe { finish(head, loan, delete::<T>) } {
        Ok(tensor) => Ok(tensor),
        Err(error) => {
            // SAFETY: the loan has ended, and this is the value's only read.
            let value = unsafe { ptr::read(place) };
            drop(Room { head, layout });
            Err(Rejected::new(error, value))
        }
    }
}

/// Writes a block's head, and makes the tensor that owns the block. An error leaves it to the caller.
///
/// # Safety
///
/// The caller owns the block at `pointer`, whose value is initialised and is not touched again while
/// the tensor lives. The loan lasts as long as that, and `deleter` is `delete` for the value's type.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn finish(
    pointer: NonNull<Head>,
    loan: Result<Loan<'_>, Error>,
    deleter: unsafe extern "C" fn(*mut DLManagedTensorVersioned),
) -> Result<ManagedTensor, Error> {
    let Loan { mut descriptor, link, bools, .. } = match loan {
        Ok(loan) if !loan.descriptor.private_gaps => loan,
        Ok(loan) => {
            let expected =
                "an owned array, or a view with no gaps, because a consumer may read them";
            return Err(loan.descriptor.layout_error(expected, "export a copy"));
        }
        Err(error) => return Err(error),
    };
    let holder = match link {
        Link::Held(holder) => Some(NonNull::from(holder)),
        Link::None | Link::Shared(_) => None,
    };
    descriptor.legacy = false;

    let managed = DLManagedTensorVersioned {
        version: DLPackVersion {
            major: ffi::DLPACK_MAJOR_VERSION,
            minor: ffi::DLPACK_MINOR_VERSION,
        },
        manager_ctx: pointer.as_ptr().cast(),
        deleter: Some(deleter),
        flags: descriptor.flags(),
        dl_tensor: descriptor.to_raw_with(ptr::null(), ptr::null()),
    };
    // SAFETY: the head is the first field of the block, and does not overlap the borrowed value.
    unsafe { pointer.write(Head { managed, axes: descriptor.layout().to_axes(), holder, bools }) };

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
    // SAFETY: a deleter is called once, with the `Block<T>` that `export` completed.
    unsafe { destroy(managed, const { Layout::new::<Block<T>>() }, drop_value::<T>) }
}

/// # Safety
///
/// `managed` is null, or a completed block of this layout and value, which is not used afterwards.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn destroy(
    managed: *mut DLManagedTensorVersioned,
    layout: Layout,
    drop_value: unsafe fn(NonNull<Head>),
) {
    let Some(head) = NonNull::new(managed.cast::<Head>()) else { return };
    // SAFETY: a completed block starts with its head.
    if let Some(mut bools) = unsafe { (*head.as_ptr()).bools } {
        // SAFETY: the loan borrowed these bytes exclusively, and every consumer is done with them.
        repair_bools(unsafe { bools.as_mut() });
    }
    // SAFETY: the head is initialised, and nothing reads it after this.
    unsafe { ptr::drop_in_place(head.as_ptr()) };
    let block = Filled { room: Room { head, layout }, drop_value };
    contain_panic(
        #[cfg_attr(not(debug_assertions), inline(always))]
        move || drop(block),
    );
}

/// A consumer can view booleans as bytes and store a 2, which the value's `Drop` must not meet.
#[cold]
fn repair_bools(bytes: &mut [u8]) {
    if super::check_bools(bytes).is_err() {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
}
