//! A tensor during its import, and the whole protocol by which a refusal gives it back.
//!
//! Storage takes the memory last, so most refusals find the tensor untouched. Only the user's own code
//! can refuse later, and for that the import is [revocable](Incoming::revocable):
//!
//! | the source is | its memory comes back |
//! | --- | --- |
//! | owned, and the type knows where its storage is | by `give_back`, which vacates the storage. A ticket proves that the owner is the one that was taken |
//! | owned, and the storage may be hidden | when the value is dropped. The owner was shared with it |
//! | a mutable view | by `give_back`, if the borrow that it gives up is of the view's very elements |
//!
//! If the user's code has kept the memory, the tensor stays taken, and an empty one is handed back.

use core::num::NonZeroUsize;

use super::{Fill, Plan, Source};
use crate::convert::Failure;
use crate::error::{Error, error, out_of_line};
use crate::signature::Signature;
use crate::tensor::{Descriptor, Lender, ManagedTensor, Owner, TensorViewMut};
use crate::value::Stream;

/// A tensor that is being imported. Its memory can be taken once, unless it is given back.
pub struct Incoming<S> {
    source: S,
    /// While this is set, `source` has no right to its memory.
    taken: bool,
    /// The ticket of the source's owner, if storage is to give that back.
    ticket: Option<NonZeroUsize>,
    /// Set if the owner is to be shared instead. Once it has been taken, this is the other share.
    share: Option<Owner>,
}

impl<S: Source> Incoming<S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(source: S) -> Self {
        Self { source, taken: false, ticket: None, share: None }
    }

    /// The tensor, if its memory has not been taken.
    #[inline]
    pub(crate) fn source(&self) -> Result<&S, Error> {
        if self.taken { Err(already_taken()) } else { Ok(&self.source) }
    }

    /// The tensor's descriptor, whose memory is alive and frozen while `self` is borrowed.
    #[inline]
    pub(crate) fn descriptor(&self) -> Result<&Descriptor, Error> {
        Ok(self.source()?.__descriptor())
    }

    /// Checks the tensor against a signature, and binds its `names`. Nothing is taken.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn check<'p>(
        &'p self,
        signature: &'p Signature,
        fill: Fill,
        names: &'p mut [Option<i64>],
    ) -> Result<Plan<'p>, Error> {
        let tensor = self.descriptor()?;
        signature.check_casting(tensor, names, fill.may_cast || signature.casts)?;
        Plan::new(tensor, signature, names, fill, S::__OWNS)
    }

    /// Runs an import, of a type with `signature`, that may fail after it has taken the memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn revocable<T>(
        &mut self,
        signature: &Signature,
        import: impl FnOnce(&mut Self) -> Result<T, Error>,
    ) -> Result<T, Error> {
        if let Some(owned) = S::__owned(self).filter(|owned| !owned.taken) {
            owned.prepare(signature.gives_back);
        }
        let outcome = import(self);
        if let (Err(_), Some(owned)) = (&outcome, S::__owned(self)) {
            owned.reclaim_share();
        }
        outcome
    }

    /// Imports with `import`, and then lets `check` reject the value. `give_back` is the value's own.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn checked<T>(
        &mut self,
        signature: &Signature,
        import: impl FnOnce(&mut Self) -> Result<T, Error>,
        check: impl FnOnce(&T) -> Result<(), Failure>,
        give_back: impl FnOnce(&mut T, &mut Self),
    ) -> Result<T, Error> {
        self.revocable(
            signature,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |source| {
                let mut value = import(source)?;
                let Err(failure) = check(&value) else { return Ok(value) };
                give_back(&mut value, source);
                // If it panicked after the result was made, Rust would leak the error.
                drop(value);
                Err(failure.into_error())
            },
        )
    }

    /// Apart from `from_dlpack`, so that a debug build has it once and not for each imported type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fail(self, error: Error, name: &'static str, signature: &Signature) -> S::Error {
        out_of_line(move || {
            let mut incoming = self;
            if let Some(owned) = S::__owned(&mut incoming).filter(|owned| owned.taken) {
                owned.source.vacate();
            }
            incoming.source.__fail(error.written(signature.writes()).during("import", name))
        })
    }
}

impl Incoming<ManagedTensor> {
    /// Ends a [revocable](Self::revocable) import whose value has been given back and dropped.
    pub(crate) fn revoke(mut self) -> ManagedTensor {
        self.reclaim_share();
        if self.taken {
            self.source.vacate();
        }
        self.source
    }

    /// Takes the owner, which covers the descriptor that the tensor had until now.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_owner(&mut self) -> Result<Owner, Error> {
        self.source()?;
        self.taken = true;
        // SAFETY: `taken` keeps the tensor from all use until it is restored or vacated.
        let owner = unsafe { self.source.owner_mut() }.take();
        let Some(share) = &mut self.share else { return Ok(owner) };
        let [kept, given] = out_of_line(move || owner.share());
        *share = kept;
        Ok(given)
    }

    /// Accepts an owner that host storage has vacated. Any but the one that was taken is dropped.
    pub(crate) fn accept(&mut self, owner: Owner) {
        if self.awaits(&owner) {
            // SAFETY: no other owner has this ticket, so it is the tensor's own.
            unsafe { self.restore(owner) };
        }
    }

    /// Likewise for storage that may have set a device to work. Managed memory is then the device's.
    ///
    /// # Safety
    ///
    /// The memory of `owner` is ready on `stream`, which lasts as long as it does.
    pub(crate) unsafe fn accept_from_device(&mut self, owner: Owner, stream: Stream) {
        if self.awaits(&owner) {
            self.accept(owner);
            // SAFETY: the owner is this tensor's, and the caller vouches for its stream.
            unsafe { self.source.set_stream(stream) };
            self.source.return_to_device();
        }
    }

    fn awaits(&self, owner: &Owner) -> bool {
        self.taken && self.ticket.is_some() && owner.ticket() == self.ticket
    }

    /// Chooses between a ticket and a share. If the tickets run out, sharing serves in their place.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare(&mut self, gives_back: bool) {
        if self.share.is_some() || (gives_back && self.ticket.is_some()) {
            return;
        }
        // SAFETY: the owner is not replaced.
        let owner = unsafe { self.source.owner_mut() };
        self.ticket = if gives_back { owner.issue_ticket() } else { None };
        self.share = self.ticket.is_none().then_some(Owner::NONE);
    }

    fn reclaim_share(&mut self) {
        let Some(share) = &mut self.share else { return };
        if share.unshare() {
            let owner = share.take();
            // SAFETY: `take_owner` made the share of the tensor's own owner.
            unsafe { self.restore(owner) };
            // The rejected value may have set a device to work on managed memory.
            self.source.return_to_device();
        }
    }

    /// # Safety
    ///
    /// `owner` is the one that was taken from this very tensor.
    unsafe fn restore(&mut self, owner: Owner) {
        // SAFETY: this restores the owner. Whoever had it has given up the memory with it.
        *unsafe { self.source.owner_mut() } = owner;
        self.taken = false;
    }
}

impl Incoming<TensorViewMut<'_>> {
    /// Takes the view's borrow, which covers the descriptor that the view had until now.
    #[inline]
    pub(crate) fn take_borrow(&mut self) {
        self.taken = true;
    }

    /// Undoes [`take_borrow`](Self::take_borrow), if `is_same` says that the memory has come back.
    ///
    /// # Safety
    ///
    /// `is_same` returns true only if the caller has given up an exclusive borrow of every element,
    /// for the whole life of the view.
    pub(crate) unsafe fn return_borrow(&mut self, is_same: impl FnOnce(&Descriptor) -> bool) {
        self.taken &= !is_same(self.source.descriptor());
    }
}

#[inline]
fn already_taken() -> Error {
    error!(Aliasing, "the tensor's memory was kept by a value that its `check` rejected")
}

/// The body of `FromDlpack`. `import` is a pointer, because the shim through which a generic function
/// item is called is not inlined once it has two callers.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn from_dlpack<T, S: Source>(
    source: S,
    name: &'static str,
    signature: &Signature,
    import: fn(&mut Incoming<S>, Fill) -> Result<T, Error>,
) -> Result<T, S::Error> {
    let mut incoming = Incoming::new(source);
    match import(&mut incoming, Fill::SHARE) {
        Ok(value) => Ok(value),
        Err(error) => Err(incoming.fail(error, name, signature)),
    }
}
