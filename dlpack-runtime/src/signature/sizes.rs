//! The sizes that several tensors share by name: the members of a record, or a function's parameters.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

use super::{Axis, Listed, Signature};
use crate::error::{Error, ErrorKind};
use crate::value::ShortList;

/// The sizes of one tensor, or of a few `..batch`es.
pub type Shape = ShortList<i64, 8>;

/// The value of each name so far, and who gave it, so that a refusal can name both sides.
///
/// Bind each tensor in turn, and then call [`finish`](Self::finish).
#[derive(Clone, Default)]
pub struct Sizes<'p> {
    /// What stands before every member's name, in a nested record.
    prefix: &'p str,
    /// By slot.
    names: ShortList<Option<(i64, &'static str)>, 6>,
    rests: ShortList<Rest, 1>,
    /// The sizes of all the `rests`, end to end.
    rest_sizes: Shape,
    /// The formulas whose names were not all bound when they were met, with the size and the tensor.
    waiting: Vec<(&'static Axis, i64, &'static str)>,
}

/// A `..batch` that has been bound.
#[derive(Clone, Copy, Default)]
struct Rest {
    name: &'static str,
    by: &'static str,
    start: usize,
    end: usize,
}

impl<'p> Sizes<'p> {
    /// No sizes yet. Messages put `prefix` before each tensor's name.
    #[inline]
    pub fn new(prefix: &'p str) -> Self {
        Self { prefix, ..Self::default() }
    }

    /// Gives a name the value of the field or the parameter of that name.
    pub fn set(&mut self, name: &'static str, slot: usize, value: i64) -> Result<(), Error> {
        if value < 0 {
            return Err(self.negative(name, value));
        }
        self.put(slot, value, name);
        Ok(())
    }

    /// Likewise for a `..name`.
    pub fn set_rest(&mut self, name: &'static str, values: &[i64]) -> Result<(), Error> {
        if values.iter().any(|&value| value < 0) {
            return Err(self.negative(name, format_args!("{values:?}")));
        }
        self.put_rest(name, values, name);
        Ok(())
    }

    /// Whether nothing has been given a value.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.names.is_empty() && self.rests.is_empty() && self.waiting.is_empty()
    }

    /// The value of a name, if anything has given it one.
    #[inline]
    pub fn get(&self, slot: usize) -> Option<i64> {
        Some(self.names.get(slot).copied()??.0)
    }

    /// The sizes of a `..name`, if anything has given them.
    pub fn rest(&self, name: &str) -> Option<&[i64]> {
        self.find_rest(name).map(|(sizes, _)| sizes)
    }

    /// Checks the shape of the tensor `who` against the list of its signature, and binds the names.
    pub fn bind(
        &mut self,
        who: &'static str,
        signature: &Signature,
        shape: &[i64],
    ) -> Result<(), Error> {
        let (list, mut last) = (signature.shape.unwrap_or_default(), (0, 0));
        let outcome = signature.match_shape(shape, |slot, size| {
            last = (slot, size);
            self.put(slot, size, who) == size
        });
        if outcome.is_err() {
            return Err(self.mismatch(who, signature, shape, last));
        }
        for (entry, axis) in list.iter().enumerate() {
            match *axis {
                Axis::Rest(name) if !name.is_empty() => {
                    self.bind_rest(who, name, &shape[signature.rest_axes(shape.len())])?;
                }
                Axis::Formula(..) => {
                    self.bind_formula(who, axis, shape[signature.axis_of(entry, shape.len())])?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Checks the formulas that had to wait. One whose names only absent tensors bind is not checked.
    #[inline]
    pub fn finish(&self) -> Result<(), Error> {
        self.waiting.iter().try_for_each(|&(formula, size, who)| {
            match self.value(who, formula)? {
                Some(value) if value != size => {
                    let origins = self.origins(&[*formula]);
                    Err(self.conflict(
                        who,
                        formula,
                        size,
                        format_args!("it is {value} where {origins}"),
                    ))
                }
                _ => Ok(()),
            }
        })
    }

    /// The value of an entry of the list of `who`, or `None` if it is `_` or lacks a name's value.
    pub fn value(&self, who: &str, axis: &Axis) -> Result<Option<i64>, Error> {
        match axis.evaluate(&|slot| self.get(slot)) {
            Ok(Some(value @ ..0)) => Err(self.no_size(who, axis, format_args!("is {value}"))),
            Ok(value) => Ok(value),
            Err(fault) => Err(self.no_size(who, axis, fault)),
        }
    }

    /// The whole shape that the list of `who` gives, or `None` if some size is not known.
    #[inline]
    pub fn shape_of(&self, who: &str, signature: &Signature) -> Result<Option<Shape>, Error> {
        let mut shape = Shape::default();
        for axis in signature.axes().iter() {
            let is_known = match *axis {
                Axis::Name(_, slot) => self.get(slot).map(|size| shape.push(size)),
                Axis::Rest(name) => self.rest(name).map(|rest| shape.extend(rest)),
                _ => self.value(who, axis)?.map(|size| shape.push(size)),
            };
            let Some(()) = is_known else { return Ok(None) };
        }
        Ok(Some(shape))
    }

    /// Gives a name its first value, and returns that.
    #[inline]
    fn put(&mut self, slot: usize, value: i64, who: &'static str) -> i64 {
        while self.names.len() <= slot {
            self.names.push(None);
        }
        self.names[slot].get_or_insert((value, who)).0
    }

    fn put_rest(&mut self, name: &'static str, sizes: &[i64], by: &'static str) {
        let start = self.rest_sizes.len();
        self.rest_sizes.extend(sizes);
        self.rests.push(Rest { name, by, start, end: start + sizes.len() });
    }

    /// The sizes of a `..name`, and who gave them.
    fn find_rest(&self, name: &str) -> Option<(&[i64], &'static str)> {
        let rest = self.rests.iter().find(|rest| rest.name == name)?;
        Some((&self.rest_sizes[rest.start..rest.end], rest.by))
    }

    fn bind_rest(
        &mut self,
        who: &'static str,
        name: &'static str,
        sizes: &[i64],
    ) -> Result<(), Error> {
        match self.find_rest(name) {
            None => self.put_rest(name, sizes, who),
            Some((known, _)) if known == sizes => {}
            Some((known, by)) => {
                let origin = self.given(name, format_args!("{known:?}"), by);
                return Err(self.conflict(who, name, format_args!("{sizes:?}"), origin));
            }
        }
        Ok(())
    }

    fn bind_formula(
        &mut self,
        who: &'static str,
        formula: &'static Axis,
        size: i64,
    ) -> Result<(), Error> {
        match formula.solve(size).filter(|&(slot, _)| self.get(slot).is_none()) {
            Some((slot, Some(value))) => _ = self.put(slot, value, who),
            Some((_, None)) => return Err(self.conflict(who, formula, size, "no size gives that")),
            None => self.waiting.push((formula, size, who)),
        }
        Ok(())
    }

    /// Says "`x` has d = 8", or of a field or a parameter "`d` is 8".
    fn given(&self, name: &str, value: impl fmt::Display, by: &str) -> String {
        let prefix = self.prefix;
        match by == name {
            true => format!("`{prefix}{by}` is {value}"),
            false => format!("`{prefix}{by}` has {name} = {value}"),
        }
    }

    fn origin(&self, name: &str, slot: usize) -> String {
        let known = self.names.get(slot).copied().flatten();
        known.map(|(value, by)| self.given(name, value, by)).unwrap_or_default()
    }

    /// Says who gave each name in some entries of a list.
    pub(crate) fn origins(&self, entries: &[Axis]) -> String {
        let mut origins = Vec::new();
        let mut note = |origin: String| {
            if !origin.is_empty() && !origins.contains(&origin) {
                origins.push(origin);
            }
        };
        for entry in entries {
            entry.for_each_name(&mut |name, slot| note(self.origin(name, slot)));
            let Axis::Rest(name) = entry else { continue };
            if let Some((sizes, by)) = self.find_rest(name) {
                note(self.given(name, format_args!("{sizes:?}"), by));
            }
        }
        origins.join(" and ")
    }

    /// Why a shape did not match. What the list demands by itself is said first. Otherwise the match
    /// stopped at the name in `slot`.
    #[cold]
    fn mismatch(
        &self,
        who: &str,
        signature: &Signature,
        shape: &[i64],
        (slot, size): (usize, i64),
    ) -> Error {
        let axes = signature.axes();
        if let Err(kind) = signature.match_shape(shape, |_, _| true) {
            let (prefix, expected) = (self.prefix, Listed(axes));
            let message =
                format!("`{prefix}{who}` should have the shape {expected}, but has {shape:?}");
            return Error::new(kind, message);
        }
        let mut names = axes.iter().filter_map(|axis| match *axis {
            Axis::Name(name, own) if own == slot => Some(name),
            _ => None,
        });
        let name = names.next().unwrap_or_default();
        self.conflict(who, name, size, self.origin(name, slot))
    }

    #[cold]
    fn no_size(&self, who: &str, axis: &Axis, fault: impl fmt::Display) -> Error {
        let (prefix, origins) = (self.prefix, self.origins(&[*axis]));
        let message =
            format!("`{prefix}{who}` has a size of {axis}, which {fault} where {origins}");
        Error::new(ErrorKind::Shape, message)
    }

    #[cold]
    fn conflict(
        &self,
        who: &str,
        entry: impl fmt::Display,
        got: impl fmt::Display,
        but: impl fmt::Display,
    ) -> Error {
        let prefix = self.prefix;
        Error::new(ErrorKind::Shape, format_args!("`{prefix}{who}` has {entry} = {got}, but {but}"))
    }

    #[cold]
    fn negative(&self, name: &str, got: impl fmt::Display) -> Error {
        let prefix = self.prefix;
        Error::new(
            ErrorKind::Shape,
            format_args!("expected `{prefix}{name}` to be 0 or more, got {got}"),
        )
    }
}
