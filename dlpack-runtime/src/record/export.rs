//! The export of a record: stage every member, and then give them all away, or take them all back.
//!
//! The larger functions are inline, so that only a program with records compiles them.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::{self, Display};
use core::ops::Range;

use super::Tensors;
use super::how::{Listed, Nested, Optional};
use super::locate::named_twice;
use crate::convert::export::{Metadata, Storage};
use crate::error::{Error, ErrorKind, Rejected, Remedy, error};
use crate::signature::{Axis, Signature, Sizes};
use crate::tensor::{Descriptor, ManagedTensor, Staged};
use crate::value::MAX_RANK;

/// What gets each member of an export, with the place of its name in [`Export::names`].
pub type Receiver<'r> = &'r mut dyn FnMut(Range<usize>, ManagedTensor);

/// What ends the export of a staged `T`. Given a receiver, it passes the members to that. Given none, it
/// puts the `T` together again.
pub type Ending<'a, T> = Box<dyn FnOnce(&mut Option<Receiver<'_>>) -> Option<T> + 'a>;

/// A record that derives `IntoTensors`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be exported as a nested record",
    note = "add `#[derive(IntoTensors)]` to the type"
)]
pub trait ExportRecord: Sized {
    /// The type's name, for messages.
    const NAME: &'static str;
    /// The compile-time checks that depend on its parameters.
    const CHECKS: () = ();

    /// Takes the record apart, and stages each member.
    fn stage<'a>(self, export: &mut Export) -> Ending<'a, Self>
    where
        Self: 'a;
}

/// A field that holds nested records in the way `How`.
pub trait Give<How>: Sized {
    /// Stages them under the export's prefix.
    fn stage<'a>(self, export: &mut Export) -> Ending<'a, Self>
    where
        Self: 'a;
}

/// The body of `IntoTensors`.
pub fn into_tensors<R: ExportRecord>(record: R) -> Result<Tensors, Rejected<R>> {
    let mut tensors = Tensors::new();
    give_members(record, &mut |name, tensor| drop(tensors.insert(name, tensor)))?;
    Ok(tensors)
}

/// Exports a record. `receive` gets every member in turn, or none.
pub(crate) fn give_members<R: ExportRecord>(
    record: R,
    receive: &mut dyn FnMut(&str, ManagedTensor),
) -> Result<(), Rejected<R>> {
    let mut export = Export::default();
    let ending = record.stage(&mut export);
    if let Some(error) = export.name_used_twice().or(export.error) {
        let record = ending(&mut None).expect("a derived record puts itself together");
        return Err(Rejected::new(error.during("export", R::NAME), record));
    }
    ending(&mut Some(&mut |name, tensor| receive(&export.names[name], tensor)));
    Ok(())
}

/// The state of one export while its members are staged.
#[derive(Default)]
pub struct Export {
    /// What stands before each name in the record that is being staged.
    prefix: String,
    /// The whole name of each member, end to end.
    names: String,
    /// Where each of those is.
    places: Vec<Range<usize>>,
    /// Whether a `rename` has had a dot. Only then can two members have one name.
    has_dots: bool,
    /// The first refusal. No member is asked for its tensor after it.
    error: Option<Error>,
}

impl Export {
    /// Moves a member to its final address, unless it is an absent `Option`.
    pub fn member<T: Storage + Send + 'static>(
        &mut self,
        value: Option<T>,
        own: &'static str,
        signature: &'static Signature,
    ) -> StagedMember<T> {
        let name = self.add_name(own, value.is_some());
        StagedMember { name, own, signature, staged: value.map(Staged::new) }
    }

    fn add_name(&mut self, own: &str, is_present: bool) -> Range<usize> {
        let start = self.names.len();
        if is_present {
            self.has_dots |= own.contains('.');
            self.names.extend([&*self.prefix, own]);
            self.places.push(start..self.names.len());
        }
        start..self.names.len()
    }

    /// Has each member of one record lend its tensor, once `fields` has set the sizes that have a field.
    pub fn lend(
        &mut self,
        fields: impl FnOnce(&mut Sizes<'_>) -> Result<(), Error>,
        members: &mut [&mut dyn Member],
    ) {
        if self.error.is_none() {
            let mut sizes = Sizes::new(&self.prefix);
            self.error =
                fields(&mut sizes).and_then(|()| lend_all(&self.prefix, sizes, members)).err();
        }
    }

    /// Stages nested records under the name `own`.
    pub fn nested<'a, How, T: Give<How> + 'a>(
        &mut self,
        value: T,
        own: &dyn Display,
    ) -> Ending<'a, T> {
        let len = self.prefix.len();
        let word = own.to_string();
        self.has_dots |= word.contains('.');
        self.prefix.extend([&word, "."]);
        let ending = value.stage(self);
        self.prefix.truncate(len);
        ending
    }

    #[inline]
    fn name_used_twice(&self) -> Option<Error> {
        let places = Some(&self.places).filter(|_| self.has_dots)?;
        let mut names = Vec::from_iter(places.iter().map(|place| &self.names[place.clone()]));
        names.sort_unstable();
        names.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| named_twice(pair[0]))
    }
}

/// A member whose type is not known.
pub trait Member {
    /// Its label under `prefix`, unless it is absent.
    fn label<'p>(&self, prefix: &'p str) -> Option<Label<'p>>;

    /// Has it lend the tensor that `outer` describes.
    fn lend(&mut self, outer: &Metadata<'_>) -> Option<Result<&Descriptor, Error>>;
}

/// What is known of a member apart from its value. It displays as the member's whole name.
pub struct Label<'p> {
    prefix: &'p str,
    /// Its name in its own record.
    own: &'static str,
    signature: &'static Signature,
}

impl Display for Label<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.prefix, self.own)
    }
}

/// A staged member.
pub struct StagedMember<T> {
    /// Its place in [`Export::names`].
    name: Range<usize>,
    own: &'static str,
    signature: &'static Signature,
    staged: Option<Staged<T>>,
}

impl<T: Storage + Send + 'static> StagedMember<T> {
    /// Its part of an [`Ending`]. The inner `Option` is the field's own.
    pub fn end(self, receiver: &mut Option<Receiver<'_>>) -> Option<Option<T>> {
        let Some(receive) = receiver else { return Some(self.staged.map(Staged::revoke)) };
        if let Some(tensor) = self.staged.and_then(Staged::commit) {
            receive(self.name, tensor);
        }
        None
    }
}

impl<T: Storage + Send + 'static> Member for StagedMember<T> {
    fn label<'p>(&self, prefix: &'p str) -> Option<Label<'p>> {
        self.staged.as_ref().map(|_| Label { prefix, own: self.own, signature: self.signature })
    }

    fn lend(&mut self, outer: &Metadata<'_>) -> Option<Result<&Descriptor, Error>> {
        Some(self.staged.as_mut()?.lend(|value| value.lend_mut(outer)))
    }
}

/// Each member infers its open size by itself, so that a disagreement names both members. One with an
/// axis of 0 has no length to infer from, so it goes last and takes what the others found.
#[inline]
fn lend_all(prefix: &str, fields: Sizes<'_>, members: &mut [&mut dyn Member]) -> Result<(), Error> {
    let (mut sizes, mut empty) = (fields.clone(), Vec::new());
    for member in members {
        let Some(label) = member.label(prefix) else { continue };
        match label.outer_sizes(&fields)? {
            known if known.contains(&Some(0)) => empty.push((member, label)),
            known => label.lend(*member, &known, &fields, &mut sizes)?,
        }
    }
    for (member, label) in empty {
        label.lend(*member, &label.outer_sizes(&sizes)?, &sizes.clone(), &mut sizes)?;
    }
    sizes.finish()
}

/// A list in which each axis has a name of its own.
static POSITIONS: [Axis; MAX_RANK] = {
    let (mut list, mut k) = ([Axis::Any; MAX_RANK], 0);
    while k < MAX_RANK {
        list[k] = Axis::Name("_", k);
        k += 1;
    }
    list
};

impl Label<'_> {
    /// What is `known` of the axes that are laid over flat storage. Any other has its own shape.
    #[inline]
    fn outer_sizes(&self, known: &Sizes<'_>) -> Result<Vec<Option<i64>>, Error> {
        let (Self { own, signature, .. }, mut sizes) = (self, Vec::new());
        for &axis in signature.axes().iter().filter(|_| signature.lays_out) {
            match axis {
                Axis::Rest(rest) => {
                    let absent =
                        || error!(Shape, "`{self}` needs the sizes of `{rest}`, got `None`");
                    sizes.extend(known.rest(rest).ok_or_else(absent)?.iter().copied().map(Some));
                }
                _ => sizes.push(known.value(own, &axis)?),
            }
        }
        sizes.truncate(sizes.len().saturating_sub(signature.inner_axes().rank()));
        Ok(sizes)
    }

    /// Lends a member with the `outer` sizes that came from `known`, and binds its shape in `sizes`.
    #[inline]
    fn lend(
        &self,
        member: &mut dyn Member,
        outer: &[Option<i64>],
        known: &Sizes<'_>,
        sizes: &mut Sizes<'_>,
    ) -> Result<(), Error> {
        let (Self { own, signature, .. }, rank) = (self, outer.len());
        let Some(list) = POSITIONS.get(..rank) else {
            return Err(error!(Rank, "`{self}` has {rank} axes, above the limit of {MAX_RANK}"));
        };
        let laid = Signature {
            shape: Some(list),
            rest: None,
            rank: None,
            omits_element: true,
            ..**signature
        };
        let metadata = match signature.lays_out {
            true => Metadata { signature: &laid, names: outer, ..Metadata::NONE },
            false => Metadata::NONE,
        };
        let Some(lent) = member.lend(&metadata) else { return Ok(()) };
        let lent = lent.and_then(|tensor| signature.check_device(tensor.device()).map(|()| tensor));
        let tensor = lent.map_err(|error| self.blame(error, known))?;
        match signature.shape {
            Some(_) => sizes.bind(own, signature, tensor.layout().shape()),
            None => Ok(()),
        }
    }

    /// Names the member, and if its length is wrong also whatever gave its sizes.
    #[cold]
    #[inline]
    fn blame(&self, mut error: Error, known: &Sizes<'_>) -> Error {
        let (signature, mut origins) = (self.signature, String::new());
        if signature.lays_out && error.kind() == ErrorKind::Shape {
            error = error.with_remedy(Remedy::in_rust(&signature.trap().unwrap_or_default()));
            origins = known.origins(signature.shape.unwrap_or_default());
        }
        let joint = if origins.is_empty() { "" } else { ", where " };
        error.within(format_args!("`{self}`{joint}{origins}"))
    }
}

impl<R: ExportRecord> Give<Nested> for R {
    fn stage<'a>(self, export: &mut Export) -> Ending<'a, Self>
    where
        Self: 'a,
    {
        R::stage(self, export)
    }
}

impl<R: ExportRecord> Give<Listed> for Vec<R> {
    fn stage<'a>(self, export: &mut Export) -> Ending<'a, Self>
    where
        Self: 'a,
    {
        let stage = |(index, record)| export.nested::<Nested, R>(record, &index);
        let endings = Vec::from_iter(self.into_iter().enumerate().map(stage));
        Box::new(|receiver| {
            // Every ending must run, so they are collected before any `None` is noticed.
            Vec::from_iter(endings.into_iter().map(|ending| ending(receiver))).into_iter().collect()
        })
    }
}

impl<How, T: Give<How>> Give<Optional<How>> for Option<T> {
    fn stage<'a>(self, export: &mut Export) -> Ending<'a, Self>
    where
        Self: 'a,
    {
        let ending = self.map(|value| value.stage(export));
        Box::new(|receiver| ending.map_or(Some(None), |ending| ending(receiver).map(Some)))
    }
}
