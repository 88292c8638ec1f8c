//! The one allocation of an export: the C header, its shape and strides, and the Rust value.

use alloc::alloc::{Layout, alloc, handle_alloc_error};
use alloc::boxed::Box;
use core::mem;
use core::ptr::{self, NonNull};

use super::allocation::Allocation;
use super::descriptor::{Descriptor, check_bools};
use super::loan::{Link, Loan};
use super::managed::ManagedTensor;
use super::owner::{ExportHead, Owner};
use super::teardown;
use crate::driver::Driver;
use crate::error::{Error, Rejected, Remedy};
use crate::ffi::{self, DLManagedTensorVersioned, DLPackVersion};

/// An export's allocation with its value in it. A drop drops the value and then frees the
/// allocation, even on a panic.
///
/// It does not name the value's type, so that each exported type adds little code to a debug build.
pub(super) struct ExportedValue {
    allocation: Allocation,
    drop_value: unsafe fn(NonNull<ExportHead>),
}

impl ExportedValue {
    /// # Safety
    ///
    /// The caller gives up `head`, an allocation with an initialised value. `layout` and `drop_value`
    /// are those for the value's type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn new(
        head: NonNull<ExportHead>,
        layout: Layout,
        drop_value: unsafe fn(NonNull<ExportHead>),
    ) -> Self {
        // SAFETY: the caller gives up an allocation of this layout.
        Self { allocation: unsafe { Allocation::from_raw(head.cast(), layout) }, drop_value }
    }

    pub(super) fn head(&self) -> NonNull<ExportHead> {
        self.allocation.start().cast()
    }
}

impl Drop for ExportedValue {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: `new` was given the function for the value's type, and a drop runs once.
        unsafe { (self.drop_value)(self.allocation.start().cast()) }
    }
}

/// A completed export inside a driver's fence, which sets the thread up for the value's drop. So that
/// drop never waits in the queue. The fence's own does, which bounds the recursion.
struct FencedExport(ExportedValue);

// SAFETY: an exported value is `Send`.
unsafe impl Send for FencedExport {}
// SAFETY: a shared borrow reaches nothing.
unsafe impl Sync for FencedExport {}

impl Drop for FencedExport {
    fn drop(&mut self) {
        // SAFETY: the export is complete, its only owner is being dropped, and the value drops next.
        unsafe { drop_head(self.0.head()) }
    }
}

/// The layout of a head with a `T` after it, and the offset of the `T`.
pub(super) const fn layout_for<T>() -> (Layout, usize) {
    match Layout::new::<ExportHead>().extend(Layout::new::<T>()) {
        Ok(extended) => extended,
        Err(_) => panic!("the type is too large to export"),
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn value_after<T>(head: NonNull<ExportHead>) -> *mut T {
    head.as_ptr().cast::<u8>().wrapping_add(const { layout_for::<T>().1 }).cast()
}

/// # Safety
///
/// An initialised `T` follows `head`, and is not used afterwards.
#[inline]
pub(super) unsafe fn drop_value<T>(head: NonNull<ExportHead>) {
    // SAFETY: the caller gives up the value.
    unsafe { ptr::drop_in_place(value_after::<T>(head)) }
}

/// It cannot unwind, so the value need not wait in memory for a clean-up.
///
/// # Safety
///
/// The layout is not empty.
#[inline]
#[allow(improper_ctypes_definitions, reason = "only Rust calls it")]
pub(super) unsafe extern "C" fn allocate(layout: Layout) -> NonNull<ExportHead> {
    // SAFETY: the caller's promise is the same.
    NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout)).cast()
}

/// Moves `value` to its final address, and exports the tensor that `lend` borrows from it there.
///
/// The value is not touched again until it is dropped or rejected, so the loan stays good.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn export<T: Send + 'static>(
    value: T,
    lend: impl for<'a> FnOnce(&'a mut T) -> Result<Loan<'a>, Error>,
) -> Result<ManagedTensor, Rejected<T>> {
    let layout = const { layout_for::<T>().0 };
    // SAFETY: the layout holds a head, so it is not empty.
    let head = unsafe { allocate(layout) };
    let place = value_after::<T>(head);
    // SAFETY: the layout has room for an aligned `T` there, and holds none yet.
    unsafe { ptr::write(place, value) };
    // SAFETY: the value was just written. The guard is dropped only if `lend` panics.
    let guard = unsafe { ExportedValue::new(head, layout, drop_value::<T>) };
    // SAFETY: the value is initialised, and this is its only borrow. It ends with the loan on an
    // error, and otherwise when the deleter runs.
    let loan = lend(unsafe { &mut *place });
    mem::forget(guard);
    // SAFETY: the loan borrows from the allocation's value, which nothing else owns now.
    match unsafe { finish(head, loan, delete::<T>, layout, drop_value::<T>) } {
        Ok(tensor) => Ok(tensor),
        Err(error) => {
            // SAFETY: the loan has ended, and this is the value's only read.
            let value = unsafe { ptr::read(place) };
            // SAFETY: `allocate` gave it for this layout, and the error left it to this function.
            drop(unsafe { Allocation::from_raw(head.cast(), layout) });
            Err(Rejected::new(error, value))
        }
    }
}

/// Writes the head, and makes the tensor that owns the allocation. An error leaves it to the caller.
///
/// # Safety
///
/// The caller owns the allocation at `head`, whose value is initialised and is not touched again
/// while the tensor lives. The loan lasts as long as that. The value is `Send`, and the last three
/// arguments are those for its type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn finish(
    head: NonNull<ExportHead>,
    loan: Result<Loan<'_>, Error>,
    deleter: unsafe extern "C" fn(*mut DLManagedTensorVersioned),
    layout: Layout,
    drop_value: unsafe fn(NonNull<ExportHead>),
) -> Result<ManagedTensor, Error> {
    let (mut descriptor, link, bools) = loan?.into_parts();
    refuse_private_gaps(&descriptor)?;
    descriptor.make_versioned();
    let (lender, custom) = match link {
        Link::None => (None, None),
        Link::Shared(owner) => (None, owner.find_custom().map(NonNull::from)),
        Link::Exclusive(lender) => {
            let lender = NonNull::from(lender);
            // SAFETY: it is the loan's own borrow, of which this is a shared reborrow.
            let owner = unsafe { lender.as_ref() }.owner();
            (Some(lender), owner.find_custom().map(NonNull::from))
        }
    };

    let managed = DLManagedTensorVersioned {
        version: DLPackVersion {
            major: ffi::DLPACK_MAJOR_VERSION,
            minor: ffi::DLPACK_MINOR_VERSION,
        },
        manager_ctx: head.as_ptr().cast(),
        deleter: Some(deleter),
        flags: descriptor.flags(),
        dl_tensor: descriptor.to_raw_with(ptr::null(), ptr::null()),
    };
    let axes = descriptor.layout().to_axes();
    // SAFETY: the head starts the allocation, and does not overlap the borrowed value.
    unsafe { head.write(ExportHead { managed, axes, lender, custom, bools }) };

    // SAFETY: the head was just written. Only this field is borrowed, and it is never written again.
    let (shape, strides) = unsafe { &(*head.as_ptr()).axes }.parts();
    // SAFETY: likewise, and the two fields are distinct.
    let tensor = unsafe { &mut (*head.as_ptr()).managed.dl_tensor };
    (tensor.shape, tensor.strides) = (shape.as_ptr().cast_mut(), strides.as_ptr().cast_mut());

    // A value that frees device memory by itself knows nothing of the streams that consumers use.
    let owner = match (Driver::of(descriptor.device()), lender, custom) {
        (Some(driver), None, None) => {
            // SAFETY: the caller gives up the allocation, and nothing else here takes it.
            let export = FencedExport(unsafe { ExportedValue::new(head, layout, drop_value) });
            Owner::custom(Box::new(driver.fence(descriptor.stream(), export)))
        }
        // SAFETY: the head is complete, and its pointers borrow from the value as long as the loan does.
        _ => unsafe { Owner::export(head) },
    };
    // SAFETY: the loan covers the descriptor while the value is untouched, which is until the owner
    // drops. Its gaps are not private.
    Ok(unsafe { ManagedTensor::from_parts(descriptor, owner) })
}

#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn refuse_private_gaps(descriptor: &Descriptor) -> Result<(), Error> {
    if descriptor.has_private_gaps() {
        let expected = "an owned array, or a view with no gaps, because a consumer may read them";
        return Err(descriptor.layout_error(expected, Remedy::in_rust("export a copy")));
    }
    Ok(())
}

pub(super) unsafe extern "C" fn delete<T>(managed: *mut DLManagedTensorVersioned) {
    // SAFETY: a deleter is called once, with the allocation that `export` completed for a `T`.
    unsafe { destroy(managed, const { layout_for::<T>().0 }, drop_value::<T>) }
}

/// # Safety
///
/// `managed` is null, or is a completed export that suits [`ExportedValue::new`]. No consumer uses
/// it any more.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn destroy(
    managed: *mut DLManagedTensorVersioned,
    layout: Layout,
    drop_value: unsafe fn(NonNull<ExportHead>),
) {
    let Some(head) = NonNull::new(managed.cast::<ExportHead>()) else { return };
    // SAFETY: the caller's promise is the same.
    unsafe { drop_head(head) };
    teardown::run(
        #[cfg_attr(not(debug_assertions), inline(always))]
        // SAFETY: the caller gives up the allocation with its value, and this runs once.
        move || drop(unsafe { ExportedValue::new(head, layout, drop_value) }),
    );
}

/// Readies the value for its drop.
///
/// # Safety
///
/// `head` is a completed export that no consumer uses any more, and is not read afterwards.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn drop_head(head: NonNull<ExportHead>) {
    // SAFETY: a completed export starts with its head.
    if let Some(mut bools) = unsafe { head.as_ref() }.bools {
        // SAFETY: the loan borrowed these bytes exclusively, and every consumer is done with them.
        repair_bools(unsafe { bools.as_mut() });
    }
    // SAFETY: the head is initialised, and nothing reads it after this.
    unsafe { head.drop_in_place() };
}

/// A consumer can view booleans as bytes and store a 2, which the value's `Drop` must not meet.
#[cold]
fn repair_bools(bytes: &mut [u8]) {
    if check_bools(bytes).is_err() {
        bytes.iter_mut().for_each(|byte| *byte = u8::from(*byte != 0));
    }
}
