//! What keeps a tensor's memory alive, and carries its claim and its stream hook.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::ffi::c_void;
use core::mem::{self, ManuallyDrop};
use core::num::NonZeroUsize;
use core::ptr::NonNull;

use super::Allocation;
use super::export::Export;
use super::teardown::{contain_panic, drop_export};
use crate::error::{Error, error};
use crate::value::Stream;

/// Keeps the memory of a [`DeviceBuffer`](crate::DeviceBuffer) alive, and frees it when dropped.
///
/// Both methods are optional hooks. Without them the memory can be used only on its own stream.
pub trait DeviceOwner: Send + Sync + 'static {
    /// Makes work that is queued on `waiter` from now on wait for the work already queued on `ready`.
    ///
    /// # Errors
    ///
    /// By default, always: the owner has no hook.
    fn make_wait(&self, ready: Stream, waiter: Stream) -> Result<(), Error> {
        Err(no_wait_hook(ready, waiter))
    }

    /// Blocks until the work queued on `ready` is done, so that the host may read managed memory.
    ///
    /// # Errors
    ///
    /// By default, always: the owner has no hook.
    fn synchronize(&self, ready: Stream) -> Result<(), Error> {
        let _ = ready;
        Err(no_synchronize_hook())
    }
}

/// Owns nothing, for memory that is never freed.
impl DeviceOwner for () {}

fn no_wait_hook(ready: Stream, waiter: Stream) -> Error {
    let (ready, waiter) = (ready.as_raw(), waiter.as_raw());
    error!(
        Stream,
        "expected the stream {ready:p}, on which the data is ready, got {waiter:p}, and nothing can make it wait: use the same stream, implement `DeviceOwner::make_wait`, or for imported CUDA memory enable the feature `cudarc`"
    )
}

fn no_synchronize_hook() -> Error {
    error!(
        Stream,
        "nothing can wait for the device that uses this memory: implement `DeviceOwner::synchronize`, or for imported CUDA memory enable the feature `cudarc`"
    )
}

/// An owner with behaviour of its own: an import from Python, or a user's device memory.
pub(crate) trait Keeper: Send + Sync {
    /// Makes the claim exclusive, if there is one. It then stays exclusive.
    fn upgrade(&self) -> Result<(), Error> {
        Ok(())
    }

    /// Whether it holds a claim that has not ended.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    fn is_claimed(&self) -> bool {
        false
    }

    /// Ends the claim. Rust must have no way left to reach the memory without a new one.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    fn end_claim(&mut self) {}

    /// The stream hooks of the memory.
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        None
    }
}

/// A buffer or tensor that holds an [`Owner`], and can give it up.
pub(crate) trait Holder: Send + Sync {
    fn owner(&self) -> &Owner;

    /// Whether the owner's claim is known to be exclusive already.
    fn is_upgraded(&self) -> bool {
        false
    }

    /// Moves the owner out, and leaves `self` with no access to the memory.
    fn vacate(&mut self) -> Owner;
}

/// A managed tensor of either kind, with its deleter as it was at the door.
pub(super) struct Foreign {
    pub(super) tensor: NonNull<c_void>,
    deleter: Option<unsafe extern "C" fn(*mut c_void)>,
    /// The low byte of the header's flags, unless it is a legacy one.
    pub(super) flags: Option<u8>,
}

impl Drop for Foreign {
    #[inline]
    fn drop(&mut self) {
        if let Some(deleter) = self.deleter {
            // SAFETY: `Owner::foreign` was given this tensor with its deleter, and a drop runs once.
            unsafe { deleter(self.tensor.as_ptr()) }
        }
    }
}

pub(super) enum Hold {
    Nothing,
    Heap(#[expect(dead_code, reason = "it is held to be dropped")] Allocation),
    Foreign(Foreign),
    Export(Export),
    Kept(Box<dyn Keeper>),
    Other(Box<Other>),
}

/// The rarer holds, boxed so that the common ones drop with little code.
pub(super) enum Other {
    /// Shared with an import that may yet have to hand the tensor back.
    Shared(Arc<Owner>),
    /// An exported value, and the memory that was moved out of it. They drop in that order.
    #[cfg_attr(not(feature = "python"), expect(dead_code))]
    Vacated(#[allow(dead_code, reason = "it is held to be dropped")] Owner, Owner),
}

/// Releases a tensor's memory when dropped.
pub(crate) struct Owner {
    pub(super) hold: ManuallyDrop<Hold>,
    /// Unique in the process once set, so that an import can tell that it got the same owner back.
    pub(crate) ticket: Option<NonZeroUsize>,
}

// SAFETY: an allocation is plain memory, an exported value is `Send`, a keeper is `Send`, and whoever
// hands in a foreign tensor vouches that its deleter may run on any thread.
unsafe impl Send for Owner {}
// SAFETY: `&Owner` reaches only holders and keepers, which are `Sync`, and never an exported value.
unsafe impl Sync for Owner {}

impl Drop for Owner {
    /// This is small, cannot unwind and passes no address on, so a tensor can stay in registers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn drop(&mut self) {
        #[inline(never)]
        #[expect(improper_ctypes_definitions, reason = "the ABI only says that it cannot unwind")]
        extern "C" fn release(hold: ManuallyDrop<Hold>) {
            match ManuallyDrop::into_inner(hold) {
                Hold::Export(export) => drop_export(export),
                hold => contain_panic(move || drop(hold)),
            }
        }
        match &*self.hold {
            Hold::Nothing => {}
            // SAFETY: the hold is not used again.
            Hold::Foreign(foreign) => drop(unsafe { core::ptr::read(foreign) }),
            _ => release(mem::replace(&mut self.hold, ManuallyDrop::new(Hold::Nothing))),
        }
    }
}

impl Owner {
    /// For memory that is empty or never freed.
    pub(crate) const NONE: Self = Self::new(Hold::Nothing);

    #[inline]
    pub(super) const fn new(hold: Hold) -> Self {
        Self { hold: ManuallyDrop::new(hold), ticket: None }
    }

    #[inline]
    pub(super) fn into_hold(mut self) -> Hold {
        mem::replace(&mut self.hold, Hold::Nothing)
    }

    fn other(other: Other) -> Self {
        Self::new(Hold::Other(Box::new(other)))
    }

    #[inline]
    pub(crate) fn heap(allocation: Allocation) -> Self {
        Self::new(Hold::Heap(allocation))
    }

    #[inline]
    pub(crate) fn kept(keeper: Box<dyn Keeper>) -> Self {
        Self::new(Hold::Kept(keeper))
    }

    /// Two owners of the same memory, which lives until both are dropped.
    pub(crate) fn share(self) -> [Self; 2] {
        let shared = Arc::new(self);
        [Arc::clone(&shared), shared].map(|shared| Self::other(Other::Shared(shared)))
    }

    /// Undoes [`share`](Self::share), if the other owner is gone.
    pub(crate) fn into_unshared(self) -> Option<Self> {
        let Hold::Other(other) = self.into_hold() else { return None };
        let Other::Shared(shared) = *other else { return None };
        Arc::into_inner(shared)
    }

    /// Owns a foreign managed tensor.
    ///
    /// # Safety
    ///
    /// `deleter` may be called once with `tensor`, on any thread. If there are `flags`, `T` is
    /// `DLManagedTensorVersioned`.
    #[inline]
    pub(crate) unsafe fn foreign<T>(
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
        Self::new(Hold::Foreign(Foreign { tensor: tensor.cast(), deleter, flags }))
    }

    /// Whether it is a plain Rust allocation.
    #[inline]
    pub(crate) fn is_heap(&self) -> bool {
        matches!(*self.hold, Hold::Heap(_))
    }

    /// Whether it is a foreign tensor that its producer copied for this exchange.
    #[cfg(feature = "python")]
    pub(crate) fn is_copied(&self) -> bool {
        let Hold::Foreign(Foreign { flags: Some(flags), .. }) = *self.hold else { return false };
        u64::from(flags) & crate::ffi::DLPACK_FLAG_BITMASK_IS_COPIED != 0
    }

    #[inline]
    pub(crate) fn take(&mut self) -> Self {
        mem::replace(self, Self::NONE)
    }

    /// The keeper of the memory, through any number of exports and imports.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn keeper(&self) -> Option<&dyn Keeper> {
        self.keeper_unless(|_| false)
    }

    /// As [`keeper`](Self::keeper), but the search ends at a holder that `stops` it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn keeper_unless(&self, stops: impl Fn(&dyn Holder) -> bool) -> Option<&dyn Keeper> {
        let mut owner = self;
        loop {
            owner = match &*owner.hold {
                Hold::Nothing | Hold::Heap(_) | Hold::Foreign(_) => return None,
                Hold::Kept(keeper) => return Some(&**keeper),
                Hold::Export(export) => export.holder().filter(|&holder| !stops(holder))?.owner(),
                Hold::Other(other) => match &**other {
                    Other::Shared(inner) => inner,
                    Other::Vacated(_, inner) => inner,
                },
            };
        }
    }

    /// Makes the claim on the memory exclusive, if there is one.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn upgrade(&self) -> Result<(), Error> {
        self.keeper_unless(|holder| holder.is_upgraded()).map_or(Ok(()), Keeper::upgrade)
    }

    #[inline]
    #[cfg(feature = "python")]
    pub(crate) fn is_claimed(&self) -> bool {
        self.keeper().is_some_and(Keeper::is_claimed)
    }

    /// The stream hooks that came with the memory.
    pub(crate) fn hook(&self) -> Option<&dyn DeviceOwner> {
        self.keeper()?.hook()
    }

    /// Takes claimed memory out of every exported value on the way to it, and then ends the claim.
    /// Returns whether it did.
    ///
    /// # Safety
    ///
    /// The caller does not read or write the memory afterwards without a new claim.
    #[cfg(feature = "python")]
    pub(crate) unsafe fn end_claim(&mut self) -> bool {
        if !self.is_claimed() {
            return false;
        }
        let mut owner = self;
        loop {
            if let Hold::Export(export) = &mut *owner.hold {
                let Some(memory) = export.vacate() else { return false };
                *owner = Self::other(Other::Vacated(owner.take(), memory));
            }
            let other = match &mut *owner.hold {
                Hold::Kept(keeper) => {
                    keeper.end_claim();
                    return true;
                }
                Hold::Other(other) => other,
                _ => return false,
            };
            owner = match &mut **other {
                Other::Shared(inner) => match Arc::get_mut(inner) {
                    Some(inner) => inner,
                    None => return false,
                },
                Other::Vacated(_, inner) => inner,
            };
        }
    }
}
