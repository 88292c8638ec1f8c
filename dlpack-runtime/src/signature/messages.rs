//! What the matcher says when a tensor does not fit a signature.

use alloc::borrow::Cow;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use alloc::{format, vec};
use core::fmt;

use super::matcher::bind;
use super::{Axis, Signature, Text};
use crate::error::{Error, ErrorKind, Remedy};
use crate::value::{DataType, MAX_RANK, Snapshot};

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Text::EMPTY.axis(self).as_str())
    }
}

/// Prints a list as `[a, b]`.
pub(crate) struct Listed<L>(pub(crate) L);

impl<L: AsRef<[Axis]>> fmt::Display for Listed<L> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entries: Vec<String> = self.0.as_ref().iter().map(Axis::to_string).collect();
        write!(f, "[{}]", entries.join(", "))
    }
}

impl Signature {
    /// An entry for every axis, the element's included.
    #[inline]
    pub(crate) fn axes(&self) -> Cow<'static, [Axis]> {
        let element = self.element.sizes().iter().map(|&size| Axis::Fixed(size as i64));
        let outer = match (self.shape, self.rank) {
            (Some(list), _) if !self.omits_element => return list.into(),
            (Some(list), _) => list.to_vec(),
            (None, Some(rank)) => vec![Axis::Any; rank.saturating_sub(element.len())],
            (None, None) => vec![Axis::Rest("")],
        };
        outer.into_iter().chain(element).collect()
    }

    /// Refuses an export whose shape is not what the list says, with the values of the list's names.
    #[cold]
    pub(crate) fn unlisted_shape(
        &self,
        kind: ErrorKind,
        names: &[Option<i64>],
        rest: Option<&[i64]>,
        got: &[i64],
    ) -> Error {
        let axes = self.axes();
        let filled = axes.iter().flat_map(|&axis| match (axis, rest) {
            (Axis::Rest(_), Some(rest)) => rest.iter().copied().map(Axis::Fixed).collect(),
            _ => vec![axis.value(names).map_or(axis, Axis::Fixed)],
        });
        let expected = Listed(Vec::from_iter(filled));
        Error::new(kind, format_args!("expected the shape {expected}, got {got:?}"))
            .with_remedy(Remedy::in_rust(&self.trap().unwrap_or_default()))
    }

    /// The dtypes that it stands for, as in "float32 or float64", unless it does not know them all.
    pub(crate) fn dtypes(&self) -> Option<String> {
        let mut dtypes = Vec::new();
        self.list_dtypes(&mut dtypes)?;
        let names = Vec::from_iter(dtypes.iter().map(DataType::to_string));
        Some(match names.split_last()? {
            (only, []) => only.clone(),
            (last, others) => format!("{} or {last}", others.join(", ")),
        })
    }

    /// Adds each dtype that it stands for to `list`, once. It gives `None` if it takes any.
    pub(crate) fn list_dtypes(&self, list: &mut Vec<DataType>) -> Option<()> {
        match (self.dtype, self.variants) {
            (Some(dtype), _) if list.contains(&dtype) => {}
            (Some(dtype), _) => list.push(dtype),
            (None, []) => self.data.filter(|_| !self.as_bytes)?.list_dtypes(list)?,
            (None, variants) => variants.iter().try_for_each(|(_, own)| own.list_dtypes(list))?,
        }
        Some(())
    }

    /// In a generic type a name may stand on an element's axis, which is seldom meant.
    pub(crate) fn trap(&self) -> Option<String> {
        match (self.shape, self.inner_axes().sizes()) {
            (Some([.., Axis::Name(name, _)]), [.., size]) if !self.omits_element => Some(format!(
                "`{name}` stands on the element's own axis of {size}; if it should not, end the type's shape list with `..element`"
            )),
            _ => None,
        }
    }
}

/// Refuses an import whose dtype, rank or shape is wrong.
#[cold]
pub(super) fn mismatch(
    signature: &Signature,
    kind: ErrorKind,
    dtype: DataType,
    axes: Snapshot<'_>,
) -> Error {
    let (shape, expected) = (axes.parts().0, Listed(signature.axes()));
    let mut names = [None; MAX_RANK];
    let own = signature.dtype.map_or_else(|| "the shape ".into(), |own| own.to_string());
    let error = Error::new(kind, format_args!("expected {own}{expected}, got {dtype}{shape:?}"));
    match signature.match_shape(shape, |slot, size| bind(&mut names, slot, size)) {
        Ok(()) => error.with_dtype_remedy(own),
        Err(_) => error.with_remedy(Remedy::in_rust(&signature.trap().unwrap_or_default())),
    }
}
