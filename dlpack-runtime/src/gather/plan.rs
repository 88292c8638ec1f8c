//! Reduces a layout to the fewest axes, and picks the three that a kernel walks together.

use super::Elements;

/// One axis of a copy, with its steps in bytes on either side.
#[derive(Clone, Copy, Debug)]
pub(super) struct CopyAxis {
    pub(super) len: usize,
    pub(super) src: isize,
    pub(super) dst: isize,
}

impl CopyAxis {
    /// Stands in for an axis that the tensor lacks.
    pub(super) const ONE: Self = Self { len: 1, src: 0, dst: 0 };
}

/// An item in the source, and its place in the destination.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) src: *const u8,
    pub(super) dst: *mut u8,
}

impl Cursor {
    /// Moves `steps` items along `axis`. The result may lie outside the tensor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn along(self, axis: CopyAxis, steps: usize) -> Self {
        Self {
            src: self.src.wrapping_offset(axis.src.wrapping_mul(steps as isize)),
            dst: self.dst.wrapping_offset(axis.dst.wrapping_mul(steps as isize)),
        }
    }
}

/// The three axes that a kernel copies in one call.
///
/// A cursor is *valid for* a slab if the items that the axes reach from it are some of those that
/// [`gather`](super::gather) was given, each with its place in the destination.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slab {
    /// The bytes that move as one: an element, or a contiguous run of them.
    pub(super) item: usize,
    pub(super) layers: CopyAxis,
    pub(super) rows: CopyAxis,
    /// The axis along which the destination is contiguous.
    pub(super) columns: CopyAxis,
}

/// A tensor as a stack of slabs.
pub(super) struct CopyPlan<'a> {
    pub(super) slab: Slab,
    /// The other axes, innermost first.
    stack: &'a [CopyAxis],
    /// The items in the whole tensor.
    pub(super) count: usize,
    /// The bytes from the lowest item of the source to the highest.
    pub(super) span: usize,
    pub(super) private_gaps: bool,
}

impl<'a> CopyPlan<'a> {
    /// Plans a copy that meets the conditions of [`gather`](super::gather), which keep the casts and
    /// the plain arithmetic here in range. `axes` has a [`CopyAxis::ONE`] for each axis, and at least three.
    #[inline]
    pub(super) fn new(source: &Elements<'_>, axes: &'a mut [CopyAxis]) -> Self {
        let &Elements { shape, strides, mut item, private_gaps, .. } = source;
        let (element, mut dst, mut rank) = (item as isize, item as isize, 0);
        // The stride of an axis of size 1 means nothing, and may be any number.
        for (&len, &stride) in shape.iter().zip(strides).rev().filter(|(len, _)| **len > 1) {
            let (len, src) = (len as usize, stride as isize * element);
            match axes[..rank].last_mut() {
                None if src == item as isize => item *= len,
                Some(inner) if inner.src.checked_mul(inner.len as isize) == Some(src) => {
                    inner.len *= len;
                }
                _ => {
                    axes[rank] = CopyAxis { len, src, dst };
                    rank += 1;
                }
            }
            dst *= len as isize;
        }
        let (mut count, mut span) = (1, 0);
        for axis in &axes[..rank] {
            count *= axis.len;
            span += (axis.len - 1) * axis.src.unsigned_abs();
        }

        // Pairing the columns with the axis that is densest in the source lets a kernel use whole
        // cache lines on both sides.
        let step = |i: usize| axes[i].src.unsigned_abs();
        let denser = (1..rank).filter(|&i| (1..step(0)).contains(&step(i)));
        for i in (1..denser.min_by_key(|&i| step(i)).unwrap_or(1)).rev() {
            axes.swap(i, i + 1);
        }
        let slab = Slab { item, layers: axes[2], rows: axes[1], columns: axes[0] };
        Self { slab, stack: &axes[3..rank.max(3)], count, span, private_gaps }
    }

    /// Calls `visit` with the first item of each slab.
    #[inline]
    pub(super) fn for_each_slab(&self, start: Cursor, visit: &dyn Fn(Cursor)) {
        if self.stack.is_empty() { visit(start) } else { walk(self.stack, start, visit) }
    }
}

fn walk(stack: &[CopyAxis], at: Cursor, visit: &dyn Fn(Cursor)) {
    let [ref inner @ .., axis] = *stack else { return visit(at) };
    for i in 0..axis.len {
        walk(inner, at.along(axis, i), visit);
    }
}
