//! Sizes or strides as a type states them, where a list may leave some as `_`.

use super::Axis;
use super::spec::Listed;
use crate::error::{Error, ErrorKind, out_of_line};
use crate::value::Axes;

#[derive(Clone, Copy)]
pub(super) struct Entries<'d> {
    pub(super) values: &'d [i64],
    /// The list that the values come from, if any.
    pub(super) list: &'d [Axis],
}

impl<'d> Entries<'d> {
    /// The first that there is of a builder's values, a field's and a list's.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn choose(
        builder: Option<&'d [i64]>,
        field: Option<&'d [i64]>,
        list: Option<&'d [Axis]>,
        listed: &'d [i64],
    ) -> Option<Self> {
        match builder.or(field) {
            Some(values) => Some(Self { values, list: &[] }),
            None => list.map(|list| Self { values: listed, list }),
        }
    }

    /// The value of entry `k`, unless it is `_`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn get(&self, k: usize) -> Option<i64> {
        if matches!(self.list.get(k), Some(Axis::Any)) { None } else { self.values.get(k).copied() }
    }

    /// Checks that `got` has these values, on each axis that `matters`. `kind` is `Shape` or `Layout`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn check(
        self,
        kind: ErrorKind,
        got: &[i64],
        matters: impl Fn(usize) -> bool,
    ) -> Result<(), Error> {
        let mut agrees = self.values.len() == got.len();
        for (k, &value) in got.iter().enumerate() {
            agrees &= !matters(k) || self.get(k).is_none_or(|stated| stated == value);
        }
        if agrees {
            return Ok(());
        }
        let (list, values, got) = (self.list, Axes::of_sizes(self.values)?, Axes::of_sizes(got)?);
        Err(out_of_line(move || mismatch(kind, list, values, got)))
    }
}

fn mismatch(kind: ErrorKind, list: &[Axis], values: Axes, got: Axes) -> Error {
    let (entries, got) = (Entries { values: values.parts().0, list }, got.parts().0);
    let stated =
        Listed((0..entries.values.len()).map(|k| entries.get(k).map_or(Axis::Any, Axis::Fixed)));
    let role = if kind == ErrorKind::Shape { "shape" } else { "strides" };
    let kind = if entries.values.len() == got.len() { kind } else { ErrorKind::Rank };
    Error::new(kind, format_args!("expected the {role} {stated}, got {got:?}"))
}
