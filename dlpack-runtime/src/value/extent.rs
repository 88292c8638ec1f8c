//! What a shape and strides imply: how far they reach, and whether they leave gaps or overlap.

#![warn(clippy::indexing_slicing, clippy::unwrap_used)]

use alloc::vec;

use super::axes::INLINE_RANK;
use crate::error::{Error, error};

/// All counts are in elements, and fit `isize`.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) count: usize,
    pub(super) below: usize,
    pub(super) span: usize,
    pub(super) row_major: bool,
    pub(super) may_overlap: bool,
    pub(super) has_gaps: bool,
}

impl Extent {
    #[inline]
    pub(super) const fn row_major(count: usize) -> Self {
        Self { count, below: 0, span: count, row_major: true, may_overlap: false, has_gaps: false }
    }

    /// Validates axes, and makes canonical each stride that cannot matter.
    pub(super) fn measure(sizes: &[i64], strides: &mut [i64]) -> Result<Self, Error> {
        let mut product = 1_isize;
        for (k, &size) in sizes.iter().enumerate() {
            if size < 0 {
                return Err(negative_size(size, k));
            }
            let size = isize::try_from(size.max(1)).ok();
            product = size.and_then(|size| size.checked_mul(product)).ok_or_else(too_large)?;
        }
        let empty = sizes.contains(&0);
        let mut extent = Self::row_major(if empty { 0 } else { product.unsigned_abs() });
        let axes = sizes.iter().copied().zip(strides.iter().copied());
        extent.row_major = empty || is_packed(axes.clone().rev());
        if !extent.row_major && is_packed(axes) {
            pack(sizes.iter().zip(strides), true);
            return Ok(extent);
        }
        pack(sizes.iter().zip(&mut *strides).rev(), extent.row_major);
        if extent.row_major {
            return Ok(extent);
        }
        let (mut below, mut span) = (0_i128, 1_i128);
        for (&size, &stride) in sizes.iter().zip(&*strides) {
            // The product of the sizes fits 63 bits, so these sums fit 127.
            let reach = i128::from(size - 1) * i128::from(stride);
            below -= reach.min(0);
            span += reach.abs();
        }
        extent.span = isize::try_from(span).map_err(|_| too_large())?.unsigned_abs();
        extent.below = below as usize;
        extent.find_overlap_and_gaps(sizes, strides);
        Ok(extent)
    }

    /// Compares each stride, from the smallest, with the span of the axes before it.
    fn find_overlap_and_gaps(&mut self, sizes: &[i64], strides: &[i64]) {
        let (mut inline, mut spilled) = ([(0, 0); INLINE_RANK], vec![]);
        let steps = inline.get_mut(..sizes.len()).unwrap_or_else(|| {
            spilled.resize(sizes.len(), (0, 0));
            &mut spilled
        });
        for (step, (size, stride)) in steps.iter_mut().zip(sizes.iter().zip(strides)) {
            *step = (stride.unsigned_abs(), size.unsigned_abs());
        }
        steps.sort_unstable();
        let mut covered = 1;
        for &(stride, size) in steps.iter().filter(|&&(_, size)| size > 1) {
            self.may_overlap |= stride < covered;
            self.has_gaps |= stride > covered;
            // At most the span, which fits.
            covered += stride * (size - 1);
        }
    }
}

/// Whether axes, given from the fastest, leave no room between elements.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn is_packed(mut axes: impl Iterator<Item = (i64, i64)>) -> bool {
    let mut packed = 1;
    axes.all(|(size, stride)| {
        let fits = size <= 1 || stride == packed;
        packed *= size.max(1);
        fits
    })
}

/// Gives canonical strides to `all` the axes of a validated shape, or to those of size 1. They are
/// given from the fastest.
fn pack<'a>(axes: impl Iterator<Item = (&'a i64, &'a mut i64)>, all: bool) {
    let mut packed = 1;
    for (&size, stride) in axes {
        if all || size == 1 {
            *stride = packed;
        }
        packed *= size.max(1);
    }
}

#[inline]
pub(crate) fn too_large() -> Error {
    error!(
        Malformed,
        "expected a tensor that fits the address space, got sizes or strides that overflow"
    )
}

#[inline]
pub(super) fn negative_size(size: i64, k: usize) -> Error {
    error!(Malformed, "expected sizes of 0 or more, got {size} on axis {k}")
}
