//! A validated shape and strides, and what they imply: extent, contiguity, gaps and overlap.

#![warn(clippy::indexing_slicing, clippy::unwrap_used)]

use core::fmt;

use super::{Axes, MAX_RANK};
use crate::error::{Error, error};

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
#[derive(Clone)]
pub struct Layout {
    axes: Axes,
    count: usize,
    below: usize,
    span: usize,
    row_major: bool,
}

impl Layout {
    /// Validates `rank` axes. `axis(k, packed)` gives the size and the stride of axis `k`, where
    /// `packed` is the stride that would be row-major. It is called once for each, from the last.
    #[inline]
    pub(crate) fn new(
        rank: usize,
        mut axis: impl FnMut(usize, i64) -> (i64, i64),
    ) -> Result<Self, Error> {
        let mut axes = Axes::new(rank)?;
        let (sizes, strides) = axes.parts_mut();
        let (mut packed, mut empty, mut row_major) = (1_i64, false, true);
        for (k, (size_slot, stride_slot)) in sizes.iter_mut().zip(strides).enumerate().rev() {
            let (size, stride) = axis(k, packed);
            *size_slot = size;
            *stride_slot = packed;
            if size > 1 {
                *stride_slot = stride;
                row_major &= stride == packed;
                packed = packed.checked_mul(size).ok_or_else(too_large)?;
            } else if size == 0 {
                empty = true;
            } else if size < 0 {
                return Err(error!(
                    Malformed,
                    "expected sizes of 0 or more, got {size} on axis {k}"
                ));
            }
        }
        let count = isize::try_from(packed).map_err(|_| too_large())?.unsigned_abs();
        let layout = Self { axes, count, below: 0, span: count, row_major };
        if row_major && !empty { Ok(layout) } else { layout.finish_irregular(empty) }
    }

    /// A contiguous layout.
    #[inline]
    pub(crate) fn row_major(sizes: &[i64]) -> Result<Self, Error> {
        Self::new(sizes.len(), |k, packed| (sizes.get(k).copied().unwrap_or(0), packed))
    }

    /// One axis of size zero.
    pub(crate) const fn empty() -> Self {
        Self { axes: Axes::empty(), count: 0, below: 0, span: 0, row_major: true }
    }

    /// Completes an empty or a strided layout.
    #[inline(never)]
    fn finish_irregular(mut self, empty: bool) -> Result<Self, Error> {
        if empty {
            let (sizes, strides) = self.axes.parts_mut();
            pack(sizes.iter().zip(strides).rev());
            return Ok(Self { count: 0, span: 0, row_major: true, ..self });
        }
        if self.is_column_major(self.rank()) {
            let (sizes, strides) = self.axes.parts_mut();
            pack(sizes.iter().zip(strides));
            return Ok(self);
        }
        let (mut below, mut span) = (0_i128, 1_i128);
        for (size, stride) in self.axes() {
            // The product of the sizes fits 63 bits, so these sums fit 127.
            let reach = i128::from(size - 1) * i128::from(stride);
            below -= reach.min(0);
            span += reach.abs();
        }
        self.span = isize::try_from(span).map_err(|_| too_large())?.unsigned_abs();
        self.below = below as usize;
        Ok(self)
    }

    #[inline]
    pub(crate) fn rank(&self) -> usize {
        self.axes.rank()
    }

    #[inline]
    pub(crate) fn shape(&self) -> &[i64] {
        self.axes.parts().0
    }

    #[inline]
    pub(crate) fn strides(&self) -> &[i64] {
        self.axes.parts().1
    }

    /// Each size with its stride.
    #[inline]
    pub(crate) fn axes(&self) -> impl DoubleEndedIterator<Item = (i64, i64)> + ExactSizeIterator {
        self.shape().iter().copied().zip(self.strides().iter().copied())
    }

    /// The number of elements.
    #[inline]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// How far the lowest element lies before the first. It is non-zero only with negative strides.
    #[inline]
    pub(crate) fn below(&self) -> usize {
        self.below
    }

    /// The positions from the lowest element to the highest, gaps included.
    #[inline]
    pub(crate) fn span(&self) -> usize {
        self.span
    }

    #[inline]
    pub(crate) fn is_row_major(&self) -> bool {
        self.row_major
    }

    /// Whether the first `outer` axes are column-major over items that the other axes form, packed.
    pub(crate) fn is_column_major(&self, outer: usize) -> bool {
        let in_memory_order = self.axes().skip(outer).rev().chain(self.axes().take(outer));
        self.count == 0 || is_packed(in_memory_order)
    }

    /// Whether the axes from `outer` on are row-major.
    pub(crate) fn is_packed_from(&self, outer: usize) -> bool {
        is_packed(self.axes().skip(outer).rev())
    }

    /// Whether two indices may name one element. Layouts whose axes interleave count as overlapping.
    #[inline]
    pub(crate) fn may_overlap(&self) -> bool {
        !self.row_major && self.any_step(|stride, covered| stride < covered)
    }

    /// Whether some position in the span is not an element.
    #[inline]
    pub(crate) fn has_gaps(&self) -> bool {
        !self.row_major && self.any_step(|stride, covered| stride > covered)
    }

    /// Tests each stride, from the smallest, against the span of the axes before it.
    fn any_step(&self, test: fn(u64, u64) -> bool) -> bool {
        let mut room = [(0, 0); MAX_RANK];
        let mut used = 0;
        for (slot, (size, stride)) in room.iter_mut().zip(self.axes().filter(|&(size, _)| size > 1))
        {
            *slot = (stride.unsigned_abs(), size.unsigned_abs());
            used += 1;
        }
        let steps = room.split_at_mut(used).0;
        steps.sort_unstable();
        let mut covered = 1;
        steps.iter().any(|&(stride, size)| {
            let found = test(stride, covered);
            // At most the span, which fits.
            covered += stride * (size - 1);
            found
        })
    }

    #[inline]
    pub(crate) fn to_axes(&self) -> Axes {
        self.axes.clone()
    }
}

/// Whether axes, given from the fastest, leave no room between elements.
fn is_packed(mut axes: impl Iterator<Item = (i64, i64)>) -> bool {
    let mut packed = 1;
    axes.all(|(size, stride)| {
        let fits = size <= 1 || stride == packed;
        packed *= size.max(1);
        fits
    })
}

/// Gives canonical strides to axes of a validated shape, given from the fastest.
fn pack<'a>(axes: impl Iterator<Item = (&'a i64, &'a mut i64)>) {
    let mut packed = 1;
    for (&size, stride) in axes {
        *stride = packed;
        packed *= size.max(1);
    }
}

#[cold]
pub(crate) fn too_large() -> Error {
    error!(
        Malformed,
        "expected a tensor that fits the address space, got sizes or strides that overflow"
    )
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "shape {:?} with strides {:?}", self.shape(), self.strides())
    }
}
