//! The import of a record: check every member, then take each, and after a refusal give each back.
//!
//! Each tensor is an [`Incoming`] that stays revocable until the whole record exists. So this is safe
//! code, and all that is proved of one tensor holds here.

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::convert::Infallible;

use super::how::{Copied, Listed, Nested, Optional, Shared};
use super::locate::{Located, Node};
use super::{Part, Tensors};
use crate::convert::import::{Adopt, CopyIn, Fill, Incoming};
use crate::convert::{Failure, FromIntegers, Integer, narrow};
use crate::error::{Error, Rejected, error};
use crate::signature::{Signature, Sizes};
use crate::tensor::ManagedTensor;
use crate::value::MAX_RANK;

/// A record that derives `FromTensors`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be imported as a nested record",
    note = "add `#[derive(FromTensors)]` to the type"
)]
pub trait ImportRecord: Sized {
    /// The type's name, for messages.
    const NAME: &'static str;
    /// Its members and nested records.
    const PART: &'static Part;

    /// Takes each of its parts, and runs its `check`.
    fn take(found: Found<'_>) -> Result<Self, Error>;

    /// Returns each part's memory, and leaves the parts empty.
    fn give_back(&mut self, found: Found<'_>);
}

/// A field that is taken in the way `How`.
pub trait Take<How>: Sized {
    /// Takes the memory, or copies it.
    fn take(found: Found<'_>) -> Result<Self, Error>;

    /// Returns the memory, and leaves `self` empty.
    fn give_back(&mut self, found: Found<'_>);
}

/// The body of `FromTensors`.
pub fn from_tensors<R: ImportRecord>(tensors: Tensors) -> Result<R, Rejected<Tensors>> {
    let Tensors { by_name, next_turn } = tensors;
    let (names, (turns, tensors)): (Vec<_>, (Vec<_>, Vec<_>)) = by_name.into_iter().unzip();
    let mut tensors = tensors.into_iter().map(|tensor: Box<_>| *tensor);
    let Ok(members) = Members::new(names, None, |_, _| Ok::<_, Infallible>(tensors.next()));
    let outcome = Located::new(R::PART, &members.names).and_then(|found| members.import(&found));
    outcome.map_err(|error| {
        let tensors =
            members.tensors.into_iter().flatten().map(|one| Box::new(one.into_inner().revoke()));
        let by_name = members.names.into_iter().zip(turns.into_iter().zip(tensors)).collect();
        Rejected::new(error.during("import", R::NAME), Tensors { by_name, next_turn })
    })
}

/// A host's way to run a large copy, during which it may release its lock.
type RunCopy = fn(&mut (dyn FnMut() + Send));

/// The tensors of one import, sorted by name.
pub(crate) struct Members {
    names: Vec<String>,
    /// A host leaves out those that the record does not need.
    tensors: Vec<Option<RefCell<Incoming<ManagedTensor>>>>,
    run_copy: Option<RunCopy>,
}

impl Members {
    /// `tensor_of` is asked for each name in turn, with its index.
    pub(crate) fn new<E>(
        names: Vec<String>,
        run_copy: Option<RunCopy>,
        mut tensor_of: impl FnMut(usize, &str) -> Result<Option<ManagedTensor>, E>,
    ) -> Result<Self, E> {
        let mut tensors = Vec::with_capacity(names.len());
        for (k, name) in names.iter().enumerate() {
            tensors.push(tensor_of(k, name)?.map(|tensor| RefCell::new(Incoming::new(tensor))));
        }
        Ok(Self { names, tensors, run_copy })
    }

    /// Imports the record that was `located` among these names.
    pub(crate) fn import<R: ImportRecord>(&self, located: &Located) -> Result<R, Error> {
        let found = Found { node: &located.root, located, members: self };
        found.check()?;
        R::take(found)
    }
}

/// One part of a record, among the tensors of an import.
#[derive(Clone, Copy)]
pub struct Found<'a> {
    node: &'a Node,
    located: &'a Located,
    members: &'a Members,
}

/// A member with its tensor.
struct Member<'a> {
    name: &'a str,
    incoming: &'a RefCell<Incoming<ManagedTensor>>,
    signature: &'static Signature,
    fill: Fill,
}

impl<'a> Found<'a> {
    /// The part of a record, or the record of a `Vec`, at this position.
    pub fn part(self, position: usize) -> Self {
        Self { node: self.group().1.get(position).unwrap_or(&Node::Absent), ..self }
    }

    /// Takes this part, which goes back if the result is dropped.
    pub fn take<How, T: Take<How>>(self) -> Result<Taken<'a, T>, Error> {
        Ok(Taken { value: Some(T::take(self)?), found: self, give_back: T::give_back })
    }

    /// Returns the memory of this part.
    pub fn give_back<How, T: Take<How>>(self, value: &mut T) {
        value.give_back(self);
    }

    /// Lets the record's `check` reject its value.
    pub fn checked<R: ImportRecord>(
        self,
        mut value: R,
        check: impl FnOnce(&R) -> Result<(), Failure>,
    ) -> Result<R, Error> {
        let Err(failure) = check(&value) else { return Ok(value) };
        value.give_back(self);
        drop(value);
        Err(self.blame(failure.into_error()))
    }

    /// Binds the sizes of a record's own members, none of which has been taken.
    pub fn sizes(self) -> Result<Sizes<'a>, Error> {
        let mut sizes = Sizes::new(self.group().0);
        for part in self.parts() {
            if let (&Node::Tensor(_, own), Ok(member)) = (part.node, part.member()) {
                if member.signature.shape.is_some() {
                    let incoming = member.incoming.borrow();
                    sizes.bind(own, member.signature, incoming.source()?.shape())?;
                }
            }
        }
        sizes.finish()?;
        Ok(sizes)
    }

    /// The field of a size, if a member has bound it.
    pub fn size<I: Integer>(
        self,
        size: Option<i64>,
        name: &'static str,
    ) -> Result<Option<I>, Error> {
        size.map(|size| narrow(size, name)).transpose().map_err(|error| self.blame(error))
    }

    /// Likewise for a `..batch`.
    pub fn rest<F: FromIntegers>(
        self,
        sizes: Option<&[i64]>,
        name: &'static str,
    ) -> Result<Option<F>, Error> {
        let field = sizes.map(|sizes| F::build(sizes.len(), |k| sizes[k], name));
        field.transpose().map_err(|error| self.blame(error))
    }

    /// Insists on a size whose field is no `Option`.
    pub fn required<T>(self, size: Option<T>, name: &'static str) -> Result<T, Error> {
        size.ok_or_else(|| self.blame(error!(Shape, "no member gives the size `{name}`")))
    }

    /// Checks every member at or under this part. Nothing is taken or copied.
    fn check(self) -> Result<(), Error> {
        if let Node::Tensor(..) = self.node {
            return self.member()?.check().map_err(|error| self.blame(error));
        }
        self.parts().try_for_each(Self::check)?;
        self.sizes().map(drop)
    }

    fn group(self) -> (&'a str, &'a [Node]) {
        match self.node {
            Node::Group(prefix, nodes) => (prefix, nodes),
            Node::Absent | Node::Tensor(..) => ("", &[]),
        }
    }

    fn parts(self) -> impl Iterator<Item = Self> {
        self.group().1.iter().map(move |node| Self { node, ..self })
    }

    fn member(self) -> Result<Member<'a>, Error> {
        let member = |&index: &usize| {
            let (signature, fill) = self.located.needs[index]?;
            let incoming = self.members.tensors[index].as_ref()?;
            Some(Member { name: &self.members.names[index], incoming, signature, fill })
        };
        let Node::Tensor(index, _) = self.node else { return Err(no_member()) };
        member(index).ok_or_else(no_member)
    }

    /// Runs a member's import, which stays revocable.
    fn import<T>(
        self,
        import: fn(&mut Incoming<ManagedTensor>, Fill) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Member { incoming, signature, fill, .. } = self.member()?;
        let outcome = incoming.borrow_mut().revocable(signature, |incoming| {
            let fill = incoming.check(signature, fill, &mut [])?.fill();
            #[cfg(feature = "std")]
            let _runner = {
                let address = incoming.descriptor()?.first().base.addr();
                let run = self.members.run_copy.filter(|_| signature.copies);
                run.map(|run| crate::tensor::CopyRunner::new(address, run))
            };
            import(incoming, fill)
        });
        outcome.map_err(|error| self.blame(error))
    }

    fn restore<T>(self, value: &mut T, give_back: fn(&mut T, &mut Incoming<ManagedTensor>)) {
        if let Ok(member) = self.member() {
            give_back(value, &mut member.incoming.borrow_mut());
        }
    }

    /// Puts this part's name before an error. The outermost record has none.
    #[cold]
    fn blame(self, error: Error) -> Error {
        let (name, error) = match self.member() {
            Ok(member) => (Some(member.name), error.written(member.signature.writes())),
            Err(_) => (self.group().0.strip_suffix('.'), error),
        };
        match name {
            Some(name) => error.within(format_args!("`{name}`")),
            None => error,
        }
    }
}

fn no_member() -> Error {
    error!(Name, "expected a member, got none")
}

impl Member<'_> {
    /// Checks the tensor against the member's list, and against each derived type inside.
    fn check(&self) -> Result<(), Error> {
        let incoming = self.incoming.borrow();
        incoming.check(self.signature, self.fill, &mut [])?;
        let mut inner = self.signature.data;
        while let Some(own) = inner.filter(|own| own.data.is_some()) {
            let fill = Fill { may_copy: self.fill.may_copy || own.copies, ..self.fill };
            incoming.check(own, fill, &mut [None; MAX_RANK])?;
            inner = own.data;
        }
        Ok(())
    }
}

/// A part that has been taken. Unless it is kept, its memory goes back before it is dropped.
pub struct Taken<'a, T> {
    value: Option<T>,
    found: Found<'a>,
    give_back: fn(&mut T, Found<'_>),
}

impl<T> Taken<'_, T> {
    /// The value, for a record in which nothing more can fail.
    pub fn keep(mut self) -> T {
        self.value.take().expect("only this empties it")
    }
}

impl<T> Drop for Taken<'_, T> {
    fn drop(&mut self) {
        if let Some(value) = &mut self.value {
            (self.give_back)(value, self.found);
        }
    }
}

impl<T: Adopt<ManagedTensor>> Take<Shared> for T {
    fn take(found: Found<'_>) -> Result<Self, Error> {
        found.import(T::adopt)
    }

    fn give_back(&mut self, found: Found<'_>) {
        found.restore(self, T::give_back);
    }
}

impl<T: CopyIn<ManagedTensor>> Take<Copied> for T {
    fn take(found: Found<'_>) -> Result<Self, Error> {
        found.import(T::copy_in)
    }

    fn give_back(&mut self, found: Found<'_>) {
        found.restore(self, T::give_back);
    }
}

impl<R: ImportRecord> Take<Nested> for R {
    fn take(found: Found<'_>) -> Result<Self, Error> {
        R::take(found)
    }

    fn give_back(&mut self, found: Found<'_>) {
        R::give_back(self, found);
    }
}

impl<R: ImportRecord> Take<Listed> for Vec<R> {
    fn take(found: Found<'_>) -> Result<Self, Error> {
        let taken: Result<Vec<_>, _> = found.parts().map(Found::take::<Nested, R>).collect();
        Ok(taken?.into_iter().map(Taken::keep).collect())
    }

    fn give_back(&mut self, found: Found<'_>) {
        self.iter_mut().zip(found.parts()).for_each(|(record, found)| record.give_back(found));
    }
}

impl<How, T: Take<How>> Take<Optional<How>> for Option<T> {
    fn take(found: Found<'_>) -> Result<Self, Error> {
        (!matches!(found.node, Node::Absent)).then(|| T::take(found)).transpose()
    }

    fn give_back(&mut self, found: Found<'_>) {
        if let Some(value) = self {
            value.give_back(found);
        }
    }
}
