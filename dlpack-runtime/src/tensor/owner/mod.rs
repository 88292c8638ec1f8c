//! What keeps a tensor's memory alive, and releases it exactly once.

mod claim;

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ffi::c_void;
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::num::NonZeroUsize;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::ptr::{self, NonNull};
use core::sync::atomic::{AtomicUsize, Ordering};

use super::allocation::Allocation;
use super::teardown;
use crate::driver::DeviceOwner;
use crate::error::{Error, out_of_line};
use crate::ffi::{DLManagedTensor, DLManagedTensorVersioned, DLPACK_FLAG_BITMASK_IS_COPIED};
use crate::value::Axes;

/// Releases a tensor's memory when dropped.
pub(crate) struct Owner {
    kind: ManuallyDrop<OwnerKind>,
    /// Unique in the process once set, so that an import can tell that it got the same owner back.
    ticket: Option<NonZeroUsize>,
}

// Every field is a whole word, the tag too. A move of odd bytes would stall the processor.
#[repr(usize)]
enum OwnerKind {
    Nothing,
    Heap(Allocation),
    /// A managed tensor of either kind, with its deleter as it was when it came.
    Foreign {
        tensor: NonNull<c_void>,
        deleter: Option<unsafe extern "C" fn(*mut c_void)>,
        flags: Flags,
    },
    /// An exported Rust value. The head is initialised, and no consumer has its address yet.
    Export(NonNull<ExportHead>),
    Custom(Box<dyn CustomOwner>),
    /// Shared with an import that may yet have to hand the tensor back.
    Shared(Arc<Owner>),
    /// Exported values, and the memory that was moved out of them. They drop in that order.
    Vacated(Box<(Vec<Owner>, Owner)>),
}

/// The low byte of a header's flags, or a larger number for a legacy header.
#[derive(Clone, Copy)]
struct Flags(usize);

impl Flags {
    #[inline]
    fn get(self) -> Option<u8> {
        u8::try_from(self.0).ok()
    }
}

/// The start of an export's allocation. The exported value follows it.
#[repr(C)]
pub(super) struct ExportHead {
    pub(super) managed: DLManagedTensorVersioned,
    /// What the header's shape and strides point to.
    pub(super) axes: Axes,
    /// The buffer inside the value that lent the memory, still exclusively borrowed.
    pub(super) lender: Option<NonNull<dyn Lender>>,
    /// The memory's custom owner, however many exports lie between. It is kept here so that a loop
    /// of exports and imports does not search an ever longer chain.
    pub(super) custom: Option<NonNull<dyn CustomOwner>>,
    /// Writable memory that the value reads as `bool`s.
    pub(super) bools: Option<NonNull<[u8]>>,
}

/// An owner with a claim or with stream hooks: an import from Python, or a user's device memory.
pub(crate) trait CustomOwner: Send + Sync + 'static {
    /// Makes the claim exclusive, if there is one. It then stays exclusive.
    fn upgrade(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Whether it holds a claim that has not ended.
    fn is_claimed(&self) -> bool {
        false
    }

    /// Ends the claim.
    ///
    /// # Safety
    ///
    /// Rust has no way left to reach the memory without a new claim.
    unsafe fn end_claim(&mut self) {}

    /// The stream hooks of the memory.
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        None
    }

    /// Drops it. What it holds may own another tensor, so that waits its turn in the queue.
    fn release(self: Box<Self>) {
        teardown::run(move || drop(self));
    }
}

impl<O: DeviceOwner> CustomOwner for O {
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        Some(self)
    }
}

/// A buffer or tensor that holds an [`Owner`], and can give it up.
pub(crate) trait Lender: Send + Sync {
    fn owner(&self) -> &Owner;

    /// Moves the owner out, and leaves `self` with no access to the memory.
    fn vacate(&mut self) -> Owner;
}

// SAFETY: an allocation is plain memory, exported values and custom owners are `Send`, and whoever
// hands in a foreign tensor vouches that its deleter may run on any thread.
unsafe impl Send for Owner {}
// SAFETY: `&Owner` reaches only custom owners, which are `Sync`, and never an exported value.
unsafe impl Sync for Owner {}

// An owner shows none of its state: an exported value is only dropped, and a hook only orders streams.
impl UnwindSafe for Owner {}
impl RefUnwindSafe for Owner {}

impl Drop for Owner {
    /// This is small, cannot unwind and passes no address on, so a tensor can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        match *self.kind {
            OwnerKind::Nothing => {}
            OwnerKind::Foreign { tensor, deleter, .. } => {
                if let Some(deleter) = deleter {
                    // SAFETY: `foreign` was given this tensor with its deleter, and a drop runs once.
                    unsafe { deleter(tensor.as_ptr()) }
                }
            }
            _ => {
                // SAFETY: any bytes are `MaybeUninit`s, which keep a pointer's provenance. `release`
                // compiles only if the sizes are equal.
                let [a, b, c, d] = unsafe { mem::transmute_copy::<_, Words>(&self.kind) };
                // SAFETY: these are the words of `kind`, which is never dropped by itself, and a drop
                // runs once.
                unsafe { release(a, b, c, d) }
            }
        }
    }
}

/// A kind goes to `release` as words, which travel in registers.
type Word = MaybeUninit<usize>;
type Words = [Word; 4];

/// # Safety
///
/// The caller gives up the `OwnerKind` whose words these are.
#[inline(never)]
unsafe extern "C" fn release(a: Word, b: Word, c: Word, d: Word) {
    // SAFETY: the caller's promise is the same.
    match unsafe { mem::transmute::<Words, OwnerKind>([a, b, c, d]) } {
        OwnerKind::Custom(custom) => custom.release(),
        OwnerKind::Export(head) => {
            // SAFETY: the head of an `Export` is initialised.
            if let Some(deleter) = unsafe { head.as_ref() }.managed.deleter {
                // SAFETY: this is the export's own deleter, and its only owner is being dropped.
                unsafe { deleter(head.as_ptr().cast()) }
            }
        }
        OwnerKind::Heap(allocation) => drop(allocation),
        // A refused import waits for the other share to end, so only the last may wait in the queue.
        OwnerKind::Shared(shared) => out_of_line(move || {
            if let Some(last) = Arc::into_inner(shared) {
                teardown::run(move || drop(last));
            }
        }),
        OwnerKind::Vacated(vacated) => out_of_line(move || teardown::run(move || drop(vacated))),
        // The caller has dealt with these.
        OwnerKind::Nothing | OwnerKind::Foreign { .. } => {}
    }
}

impl Owner {
    /// For memory that is empty or never freed.
    pub(crate) const NONE: Self = Self::new(OwnerKind::Nothing);

    #[inline]
    const fn new(kind: OwnerKind) -> Self {
        Self { kind: ManuallyDrop::new(kind), ticket: None }
    }

    #[inline]
    pub(crate) fn heap(allocation: Allocation) -> Self {
        Self::new(OwnerKind::Heap(allocation))
    }

    #[inline]
    pub(crate) fn custom(owner: Box<dyn CustomOwner>) -> Self {
        Self::new(OwnerKind::Custom(owner))
    }

    /// Owns an export.
    ///
    /// # Safety
    ///
    /// The caller gives up an initialised head, whose deleter frees it. Its `lender` and `custom`
    /// stay borrowed until then.
    #[inline]
    pub(super) unsafe fn export(head: NonNull<ExportHead>) -> Self {
        Self::new(OwnerKind::Export(head))
    }

    /// Owns a foreign managed tensor.
    ///
    /// # Safety
    ///
    /// `deleter` may be called once with `tensor`, on any thread. If there are `flags`, `T` is
    /// `DLManagedTensorVersioned`. Otherwise it is `DLManagedTensor`, or the owner is only dropped.
    #[inline]
    pub(super) unsafe fn foreign<T>(
        tensor: NonNull<T>,
        deleter: Option<unsafe extern "C" fn(*mut T)>,
        flags: Option<u8>,
    ) -> Self {
        // SAFETY: thin pointers are ABI-compatible, so the function may be called at either type.
        let deleter = unsafe {
            mem::transmute::<
                Option<unsafe extern "C" fn(*mut T)>,
                Option<unsafe extern "C" fn(*mut c_void)>,
            >(deleter)
        };
        let flags = Flags(flags.map_or(usize::MAX, usize::from));
        Self::new(OwnerKind::Foreign { tensor: tensor.cast(), deleter, flags })
    }

    /// The versioned header that this owns, if it has one with these flags. To give the header
    /// away, forget the owner.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn header(&self, wanted: u64) -> Option<*mut DLManagedTensorVersioned> {
        let (header, flags) = match *self.kind {
            // SAFETY: the head of an `Export` is initialised.
            OwnerKind::Export(head) => (head.cast(), unsafe { head.as_ref() }.managed.flags),
            OwnerKind::Foreign { tensor, flags, .. } => {
                (tensor.cast(), u64::from(flags.get()?) & !DLPACK_FLAG_BITMASK_IS_COPIED)
            }
            _ => return None,
        };
        (flags == wanted).then_some(header.as_ptr())
    }

    /// Whether it is a plain Rust allocation.
    #[inline]
    pub(crate) fn is_heap(&self) -> bool {
        matches!(*self.kind, OwnerKind::Heap(_))
    }

    /// Whether it is a foreign tensor that its producer copied for this exchange.
    #[inline]
    pub(crate) fn is_copied(&self) -> bool {
        let OwnerKind::Foreign { flags, .. } = *self.kind else { return false };
        flags.get().is_some_and(|flags| u64::from(flags) & DLPACK_FLAG_BITMASK_IS_COPIED != 0)
    }

    /// The address of a foreign tensor's deleter, which tells its producer.
    #[inline]
    pub(crate) fn foreign_deleter(&self) -> Option<usize> {
        let OwnerKind::Foreign { deleter, .. } = *self.kind else { return None };
        deleter.map(|deleter| deleter as usize)
    }

    /// A foreign tensor's `manager_ctx`, or null.
    pub(crate) fn foreign_context(&self) -> *mut c_void {
        let OwnerKind::Foreign { tensor, flags, .. } = *self.kind else { return ptr::null_mut() };
        match flags.get() {
            // SAFETY: the header lives until this owner drops, and with flags it is a versioned one.
            Some(_) => unsafe { tensor.cast::<DLManagedTensorVersioned>().as_ref() }.manager_ctx,
            // SAFETY: likewise, and with none it is a legacy one.
            None => unsafe { tensor.cast::<DLManagedTensor>().as_ref() }.manager_ctx,
        }
    }

    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        mem::replace(self, Self::NONE)
    }

    /// A number that no other owner will ever have, unless the numbers have run out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn issue_ticket(&mut self) -> Option<NonZeroUsize> {
        static NEXT: AtomicUsize = AtomicUsize::new(1);
        let next = NEXT.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |n| n.checked_add(1));
        self.ticket = next.ok().and_then(NonZeroUsize::new);
        self.ticket
    }

    #[inline]
    pub(crate) fn ticket(&self) -> Option<NonZeroUsize> {
        self.ticket
    }

    /// Two owners of the same memory, which lives until both are dropped.
    pub(crate) fn share(mut self) -> [Self; 2] {
        // Otherwise each import of one tensor would wrap it in one more share.
        while self.unshare() {}
        let shared = Arc::new(self);
        [Arc::clone(&shared), shared].map(|shared| Self::new(OwnerKind::Shared(shared)))
    }

    /// Undoes [`share`](Self::share), if the other owner is gone. Returns whether it did.
    pub(crate) fn unshare(&mut self) -> bool {
        let OwnerKind::Shared(shared) = &mut *self.kind else { return false };
        let Some(inner) = Arc::get_mut(shared).map(Self::take) else { return false };
        *self = inner;
        true
    }
}
