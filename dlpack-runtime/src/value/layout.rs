//! A validated shape and strides.

#![warn(clippy::indexing_slicing, clippy::unwrap_used)]

use super::axes::INLINE_RANK;
use super::extent::{Extent, is_packed, negative_size, too_large};
use super::{Axes, Snapshot};
use crate::error::Error;

/// Which end of the shape varies fastest in a contiguous tensor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// The last axis, as in C.
    RowMajor,
    /// The first axis, as in Fortran.
    ColumnMajor,
}

/// A shape and strides, in elements.
///
/// It is proved that no size is negative, and that the product of the non-zero sizes and the
/// distance from the lowest element to the highest both fit `isize`. Strides that cannot matter,
/// those of an empty tensor or of an axis of size 1, are canonical.
pub struct Layout {
    axes: Axes,
    extent: Extent,
}

impl Clone for Layout {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        Self { axes: self.axes.clone(), ..*self }
    }
}

impl Layout {
    /// Validates `rank` axes. `axis(k, packed)` gives the size and the stride of axis `k`, where
    /// `packed` is the stride that would be row-major.
    #[inline]
    pub(crate) fn new(
        rank: usize,
        mut axis: impl FnMut(usize, i64) -> (i64, i64),
    ) -> Result<Self, Error> {
        let mut axes = Axes::new(rank)?;
        let (sizes, strides) = axes.parts_mut();
        let mut packed = 1_i64;
        for (k, (size, stride)) in sizes.iter_mut().zip(strides).enumerate().rev() {
            (*size, *stride) = axis(k, packed);
            packed = packed.wrapping_mul(*size);
        }
        Self::of_axes(axes)
    }

    #[inline]
    pub(crate) fn of_axes(mut axes: Axes) -> Result<Self, Error> {
        let (sizes, strides) = axes.parts_mut();
        let extent = Extent::measure(sizes, strides)?;
        Ok(Self { axes, extent })
    }

    /// The quick way to what [`new`](Self::new) gives, for a layout that is row-major, not empty,
    /// and of an inline rank.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn usual(
        rank: usize,
        mut axis: impl FnMut(usize, i64) -> (i64, i64),
    ) -> Option<Self> {
        let mut packed = 1_i64;
        let axes = Axes::inline(
            rank,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |k| {
                let canonical = packed;
                let (size, stride) = axis(k, canonical);
                if size <= 0 || (stride != canonical && size != 1) {
                    return None;
                }
                packed = packed.checked_mul(size)?;
                Some((size, canonical))
            },
        )?;
        Some(Self { axes, extent: Extent::row_major(isize::try_from(packed).ok()? as usize) })
    }

    /// A contiguous layout.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn row_major(sizes: &[i64]) -> Result<Self, Error> {
        let size = |k| sizes.get(k).copied().unwrap_or(0);
        if sizes.len() > INLINE_RANK {
            return Self::new(sizes.len(), |k, packed| (size(k), packed));
        }
        let (mut packed, mut count, mut last) = (1_isize, 1_isize, (0, 0));
        let axes = Axes::inline(
            sizes.len(),
            #[cfg_attr(not(debug_assertions), inline(always))]
            |k| {
                let (size, stride) = (size(k), packed as i64);
                last = (size, k);
                let len = isize::try_from(size).ok().filter(|&len| len >= 0)?;
                packed = packed.checked_mul(len.max(1))?;
                // It is `packed` or zero, so it cannot wrap.
                count = count.wrapping_mul(len);
                Some((size, stride))
            },
        );
        match (axes, last) {
            (Some(axes), _) => Ok(Self { axes, extent: Extent::row_major(count as usize) }),
            (None, (size @ ..0, k)) => Err(negative_size(size, k)),
            (None, _) => Err(too_large()),
        }
    }

    /// A contiguous layout whose `order` applies to all but the last `element_rank` axes.
    pub(crate) fn contiguous(
        sizes: &[i64],
        order: Order,
        element_rank: usize,
    ) -> Result<Self, Error> {
        let rows = Self::row_major(sizes)?;
        if order == Order::RowMajor {
            return Ok(rows);
        }
        let outer = sizes.len().saturating_sub(element_rank);
        Self::new(sizes.len(), |k, packed| {
            let faster = sizes.iter().enumerate().filter(|&(other, _)| other < k || other >= outer);
            // `rows` proves that any product of these sizes fits.
            let stride =
                if k < outer { faster.map(|(_, size)| size.max(&1)).product() } else { packed };
            (sizes.get(k).copied().unwrap_or(0), stride)
        })
    }

    /// One axis of size zero.
    pub(crate) const fn empty() -> Self {
        Self { axes: Axes::empty(), extent: Extent::row_major(0) }
    }

    #[inline]
    pub(crate) fn rank(&self) -> usize {
        self.axes.rank()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn shape(&self) -> &[i64] {
        self.axes.parts().0
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn strides(&self) -> &[i64] {
        self.axes.parts().1
    }

    /// Each size with its stride.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn axes(&self) -> impl DoubleEndedIterator<Item = (i64, i64)> + ExactSizeIterator {
        self.shape().iter().copied().zip(self.strides().iter().copied())
    }

    /// The number of elements.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.extent.count
    }

    /// How far the lowest element lies before the first. It is non-zero only with negative strides.
    #[inline]
    pub(crate) fn below(&self) -> usize {
        self.extent.below
    }

    /// The positions from the lowest element to the highest, gaps included.
    #[inline]
    pub(crate) fn span(&self) -> usize {
        self.extent.span
    }

    #[inline]
    pub(crate) fn is_row_major(&self) -> bool {
        self.extent.row_major
    }

    /// Whether the first `outer` axes are column-major over items that the other axes form, packed.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_column_major(&self, outer: usize) -> bool {
        let in_memory_order = self.axes().skip(outer).rev().chain(self.axes().take(outer));
        self.extent.count == 0 || is_packed(in_memory_order)
    }

    /// Whether the axes from `outer` on are row-major.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_packed_from(&self, outer: usize) -> bool {
        is_packed(self.axes().skip(outer).rev())
    }

    /// Whether two indices may name one element. Layouts whose axes interleave count as overlapping.
    #[inline]
    pub(crate) fn may_overlap(&self) -> bool {
        self.extent.may_overlap
    }

    /// Whether some position in the span is not an element.
    #[inline]
    pub(crate) fn has_gaps(&self) -> bool {
        self.extent.has_gaps
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn snapshot(&self) -> Snapshot<'_> {
        self.axes.snapshot()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_axes(&self) -> Axes {
        self.axes.clone()
    }
}

#[cfg(test)]
mod tests;
