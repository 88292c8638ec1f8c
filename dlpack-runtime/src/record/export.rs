//! The export of a record: stage every member, and then give them all away, or take them all back.

use alloc::boxed::Box;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt::Display;

use super::Tensors;
use super::how::{Listed, Nested, Optional};
use super::locate::named_twice;
use crate::convert::export::{Metadata, Storage};
use crate::error::{Error, ErrorKind, Rejected, Remedy, error};
use crate::signature::{Axis, Signature, Sizes};
use crate::tensor::{Descriptor, Staged};
use crate::value::MAX_RANK;

/// What ends the export of a staged `T`. Given tensors, it adds its members to them. Given none, it
/// puts the `T` together again.
pub type Ending<'a, T> = Box<dyn FnOnce(&mut Option<Tensors>) -> Option<T> + 'a>;

/// A record that derives `IntoTensors`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be exported as a nested record",
    note = "add `#[derive(IntoTensors)]` to the type"
)]
pub trait ExportRecord: Sized {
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
pub fn into_tensors<R: ExportRecord>(
    record: R,
    name: &'static str,
) -> Result<Tensors, Rejected<R>> {
    let mut export =
        Export { prefix: String::new(), names: Vec::new(), has_dots: false, error: None };
    let ending = record.stage(&mut export);
    if let Some(error) = export.name_used_twice().or(export.error) {
        let record = ending(&mut None).expect("a derived record puts itself together");
        return Err(Rejected::new(error.during("export", name), record));
    }
    let mut tensors = Some(Tensors::new());
    ending(&mut tensors);
    Ok(tensors.unwrap_or_default())
}

/// The state of one export while its members are staged.
pub struct Export {
    /// What stands before each name in the record that is being staged.
    prefix: String,
    names: Vec<String>,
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
        let name = format!("{}{own}", self.prefix);
        self.has_dots |= own.contains('.');
        self.names.extend(value.is_some().then(|| name.clone()));
        StagedMember { label: Label { name, own, signature }, staged: value.map(Staged::new) }
    }

    /// Has each member of one record lend its tensor, once `fields` has set the sizes that have a field.
    pub fn lend(
        &mut self,
        fields: impl FnOnce(&mut Sizes<'_>) -> Result<(), Error>,
        members: &mut [&mut dyn Member],
    ) {
        if self.error.is_none() {
            let mut sizes = Sizes::new(&self.prefix);
            self.error = fields(&mut sizes).and_then(|()| lend_all(sizes, members)).err();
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

    fn name_used_twice(&mut self) -> Option<Error> {
        let names = Some(&mut self.names).filter(|_| self.has_dots)?;
        names.sort_unstable();
        names.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| named_twice(&pair[0]))
    }
}

/// A member whose type is not known.
pub trait Member {
    /// Its names and its signature, unless it is absent.
    fn label(&self) -> Option<&Label>;

    /// Has it lend the tensor that `outer` describes.
    fn lend(&mut self, outer: &Metadata<'_>) -> Option<Result<&Descriptor, Error>>;
}

/// What is known of a member apart from its value.
#[derive(Clone)]
pub struct Label {
    name: String,
    /// Its name in its own record.
    own: &'static str,
    signature: &'static Signature,
}

/// A staged member.
pub struct StagedMember<T> {
    label: Label,
    staged: Option<Staged<T>>,
}

impl<T: Storage + Send + 'static> StagedMember<T> {
    /// Its part of an [`Ending`]. The inner `Option` is the field's own.
    pub fn end(self, tensors: &mut Option<Tensors>) -> Option<Option<T>> {
        let Some(tensors) = tensors else { return Some(self.staged.map(Staged::revoke)) };
        tensors
            .extend(self.staged.and_then(Staged::commit).map(|tensor| (self.label.name, tensor)));
        None
    }
}

impl<T: Storage + Send + 'static> Member for StagedMember<T> {
    fn label(&self) -> Option<&Label> {
        self.staged.as_ref().map(|_| &self.label)
    }

    fn lend(&mut self, outer: &Metadata<'_>) -> Option<Result<&Descriptor, Error>> {
        Some(self.staged.as_mut()?.lend(|value| value.lend_mut(outer)))
    }
}

/// Each member infers its open size by itself, so that a disagreement names both members. One with an
/// axis of 0 has no length to infer from, so it goes last and takes what the others found.
fn lend_all(fields: Sizes<'_>, members: &mut [&mut dyn Member]) -> Result<(), Error> {
    let (mut sizes, mut empty) = (fields.clone(), Vec::new());
    for member in members {
        let Some(label) = member.label().cloned() else { continue };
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

impl Label {
    /// What is `known` of the axes that are laid over flat storage. Any other has its own shape.
    fn outer_sizes(&self, known: &Sizes<'_>) -> Result<Vec<Option<i64>>, Error> {
        let (Self { name, own, signature }, mut sizes) = (self, Vec::new());
        for &axis in signature.axes().iter().filter(|_| signature.lays_out) {
            match axis {
                Axis::Rest(rest) => {
                    let absent =
                        || error!(Shape, "`{name}` needs the sizes of `{rest}`, got `None`");
                    sizes.extend(known.rest(rest).ok_or_else(absent)?.iter().copied().map(Some));
                }
                _ => sizes.push(known.value(own, &axis)?),
            }
        }
        sizes.truncate(sizes.len().saturating_sub(signature.inner_axes().rank()));
        Ok(sizes)
    }

    /// Lends a member with the `outer` sizes that came from `known`, and binds its shape in `sizes`.
    fn lend(
        &self,
        member: &mut dyn Member,
        outer: &[Option<i64>],
        known: &Sizes<'_>,
        sizes: &mut Sizes<'_>,
    ) -> Result<(), Error> {
        let (Self { name, own, signature }, rank) = (self, outer.len());
        let Some(list) = POSITIONS.get(..rank) else {
            return Err(error!(Rank, "`{name}` has {rank} axes, above the limit of {MAX_RANK}"));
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
    fn blame(&self, mut error: Error, known: &Sizes<'_>) -> Error {
        let (Self { name, signature, .. }, mut origins) = (self, String::new());
        if signature.lays_out && error.kind() == ErrorKind::Shape {
            error = error.with_remedy(Remedy::in_rust(&signature.trap().unwrap_or_default()));
            origins = known.origins(signature.shape.unwrap_or_default());
        }
        let joint = if origins.is_empty() { "" } else { ", where " };
        error.within(format_args!("`{name}`{joint}{origins}"))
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
        Box::new(|tensors| {
            // Every ending must run, so they are collected before any `None` is noticed.
            Vec::from_iter(endings.into_iter().map(|ending| ending(tensors))).into_iter().collect()
        })
    }
}

impl<How, T: Give<How>> Give<Optional<How>> for Option<T> {
    fn stage<'a>(self, export: &mut Export) -> Ending<'a, Self>
    where
        Self: 'a,
    {
        let ending = self.map(|value| value.stage(export));
        Box::new(|tensors| ending.map_or(Some(None), |ending| ending(tensors).map(Some)))
    }
}
