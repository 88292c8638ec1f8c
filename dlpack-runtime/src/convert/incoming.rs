//! A tensor during its import: who may take its memory, and how it gets back to the caller.

use core::num::NonZeroUsize;

use super::{Facts, Failure, Plan, Source, Spec};
use crate::error::{Error, error, out_of_line};
use crate::tensor::{Descriptor, Lender, ManagedTensor, Owner};
use crate::value::Order;

/// A type that can be the `data` of an import.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the data of an imported tensor",
    label = "not tensor storage",
    note = "use `Buffer<T>`, `BufferMut<T>`, a slice, or a type that derives `FromDlpack`"
)]
// Not `Sized`: Rust 1.85 crashes on that implied bound once a derive has reported a wrong type.
pub trait Importable {
    /// What is known of it at compile time.
    const FACTS: Facts;
}

/// Storage that takes its memory from an `S`, with no copy.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot adopt the memory of `{S}`",
    label = "cannot hold foreign memory",
    note = "use `Buffer<T>` or `BufferMut<T>`, or write `#[dlpack(data, copy)]` to copy the elements"
)]
pub trait Adopt<S: Source>: Importable {
    /// Takes the memory. It makes every check that soundness needs, whatever `method` says.
    fn adopt(source: &mut Incoming<S>, method: Method) -> Result<Self, Error>
    where
        Self: Sized;

    /// Returns the memory to `source` after a failed `check`, and leaves `self` empty.
    #[inline]
    fn give_back(&mut self, source: &mut Incoming<S>) {
        let _ = source;
    }
}

/// Storage that can be filled with a copy of an `S`.
#[diagnostic::on_unimplemented(
    message = "`copy` cannot fill `{Self}`",
    note = "use `Buffer<T>` or `Vec<T>`, or remove `copy`. Writes to a copy in a `BufferMut<T>` would be lost"
)]
pub trait CopyIn<S: Source>: Importable {
    /// Copies the elements, or adopts them where the storage can and `method` allows.
    fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error>
    where
        Self: Sized;

    /// As [`Adopt::give_back`].
    #[inline]
    fn give_back(&mut self, source: &mut Incoming<S>) {
        let _ = source;
    }
}

/// How a [`Plan`] wants flat storage to be filled. Storage with its own shape ignores it.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    pub(crate) copy: bool,
    pub(crate) order: Order,
    pub(crate) as_bytes: bool,
}

impl Method {
    /// For storage with its own shape.
    pub const OWN: Self = Self { copy: false, order: Order::RowMajor, as_bytes: false };
}

/// A tensor that is being imported. Its memory can be taken once, unless it is given back.
pub struct Incoming<S> {
    source: S,
    /// While this is set, `source` has no right to its memory.
    taken: bool,
    recall: Recall,
}

/// How to get the memory back if a `check` fails.
enum Recall {
    Never,
    /// The storage will return the owner that bears this ticket.
    Ticket(NonZeroUsize),
    /// The value may hide the storage, so the owner is shared until the value is dropped.
    Share(Owner),
}

impl<S: Source> Incoming<S> {
    /// The tensor's descriptor, whose memory is alive and frozen while `self` is borrowed.
    #[inline]
    pub(crate) fn descriptor(&self) -> Result<&Descriptor, Error> {
        Ok(self.source()?.descriptor())
    }

    /// The tensor, if its memory has not been taken.
    #[inline]
    pub(crate) fn source(&self) -> Result<&S, Error> {
        if self.taken { Err(already_taken()) } else { Ok(&self.source) }
    }

    /// Checks the tensor against a type's attributes, and the facts of its storage.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn plan<'p>(&'p self, spec: &'p Spec, facts: &'p Facts) -> Result<Plan<'p>, Error> {
        Plan::new(self.descriptor()?, spec, facts, S::OWNS)
    }

    /// Imports with `import`, and then lets `check` reject the value. `give_back` is the value's own,
    /// and `facts` are those of its type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn checked<T>(
        &mut self,
        facts: &Facts,
        import: impl FnOnce(&mut Self) -> Result<T, Error>,
        check: impl FnOnce(&T) -> Result<(), Failure>,
        give_back: impl FnOnce(&mut T, &mut Self),
    ) -> Result<T, Error> {
        if S::OWNS && !self.taken {
            self.prepare_recall(facts.gives_back);
        }
        let mut value = import(self)?;
        let Err(failure) = check(&value) else { return Ok(value) };
        give_back(&mut value, self);
        drop(value);
        self.reclaim_share();
        Err(failure.into_error())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn prepare_recall(&mut self, gives_back: bool) {
        // SAFETY: the owner is not replaced.
        let mut ticket = || unsafe { self.source.managed()?.parts_mut() }.1.issue_ticket();
        match self.recall {
            Recall::Share(_) => {}
            Recall::Ticket(_) if gives_back => {}
            _ => {
                let ticket = gives_back.then(&mut ticket).flatten();
                self.recall = ticket.map_or(Recall::Share(Owner::NONE), Recall::Ticket);
            }
        }
    }

    fn reclaim_share(&mut self) {
        let Recall::Share(share) = &mut self.recall else { return };
        let mut owner = share.take();
        if owner.unshare() {
            self.restore(owner);
            self.return_to_device();
        }
    }

    /// Notes that the rejected value may have set a device to work on managed memory.
    pub(crate) fn return_to_device(&mut self) {
        if let Some(tensor) = self.source.managed() {
            tensor.return_to_device();
        }
    }

    /// Puts back the owner that was taken from this very tensor.
    fn restore(&mut self, owner: Owner) {
        if let Some(tensor) = self.source.managed() {
            // SAFETY: this restores the owner. Whoever had it has given up the memory with it.
            *unsafe { tensor.parts_mut() }.1 = owner;
            self.taken = false;
        }
    }

    /// Marks the memory of a mutable view as taken.
    #[inline]
    pub(crate) fn mark_taken(&mut self) {
        self.taken = true;
    }

    /// Undoes [`mark_taken`](Self::mark_taken), if `proves` says that the memory has come back.
    ///
    /// # Safety
    ///
    /// `proves` returns true only if the caller has given up the exclusive borrow of the whole span,
    /// and `S` is a view.
    pub(crate) unsafe fn mark_returned(&mut self, proves: impl FnOnce(&Descriptor) -> bool) {
        self.taken &= !proves(self.source.descriptor());
    }
}

impl Incoming<ManagedTensor> {
    /// Calls `adopt` with the descriptor, the owner, and a function that takes the owner. Together
    /// they are the parts of one `ManagedTensor`. `adopt` must not fail after it takes the owner.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take<R>(
        &mut self,
        adopt: impl FnOnce(&Descriptor, Taking<'_>) -> Result<R, Error>,
    ) -> Result<R, Error> {
        self.source()?;
        // SAFETY: `Taking` sets `taken` when it takes the owner, which keeps the tensor from all use.
        let (descriptor, owner) = unsafe { self.source.parts_mut() };
        adopt(descriptor, Taking { owner, taken: &mut self.taken, recall: &mut self.recall })
    }

    /// Takes the whole tensor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take_tensor(&mut self) -> Result<ManagedTensor, Error> {
        self.take(|descriptor, owner| {
            // SAFETY: these are the parts of one tensor.
            Ok(unsafe { ManagedTensor::from_parts(descriptor.clone(), owner.take()) })
        })
    }

    /// Accepts an owner that storage has vacated. Any but the one that was taken is dropped.
    pub(crate) fn accept(&mut self, owner: Owner) {
        if self.taken
            && matches!(self.recall, Recall::Ticket(ticket) if owner.ticket() == Some(ticket))
        {
            self.restore(owner);
        }
    }
}

/// The right to take a tensor's owner.
pub(crate) struct Taking<'t> {
    owner: &'t mut Owner,
    taken: &'t mut bool,
    recall: &'t mut Recall,
}

impl Taking<'_> {
    /// Makes the claim on the memory exclusive.
    #[inline]
    pub(crate) fn upgrade(&self) -> Result<(), Error> {
        self.owner.upgrade()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn take(self) -> Owner {
        *self.taken = true;
        let owner = self.owner.take();
        match self.recall {
            Recall::Never | Recall::Ticket(_) => owner,
            Recall::Share(share) => {
                let [kept, given] = out_of_line(move || owner.share());
                *share = kept;
                given
            }
        }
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
    import: fn(&mut Incoming<S>, Method) -> Result<T, Error>,
) -> Result<T, S::Error> {
    let mut incoming = Incoming { source, taken: false, recall: Recall::Never };
    match import(&mut incoming, Method::OWN) {
        Ok(value) => Ok(value),
        Err(error) => Err(incoming.fail(error, name)),
    }
}

impl<S: Source> Incoming<S> {
    /// Apart from `from_dlpack`, so that a debug build has it once and not for each imported type.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn fail(self, error: Error, name: &'static str) -> S::Error {
        let Self { source, taken, .. } = self;
        out_of_line(move || refuse(source, taken, error.during("import", name)))
    }
}

fn refuse<S: Source>(mut source: S, taken: bool, error: Error) -> S::Error {
    // User code has kept the memory, so all that can be handed back is an empty tensor.
    if let Some(tensor) = source.managed().filter(|_| taken) {
        tensor.vacate();
    }
    source.__fail(error)
}
