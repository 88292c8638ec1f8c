//! Reduces a layout to the fewest axes, and picks the two that a kernel walks together.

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

/// Room for the axes of any tensor.
pub(super) const NO_AXES: [CopyAxis; 64] = [CopyAxis::ONE; 64];

/// An item in the source, and its place in the destination.
#[derive(Clone, Copy)]
pub(super) struct Cursor {
    pub(super) src: *const u8,
    pub(super) dst: *mut u8,
}

impl Cursor {
    /// Moves `steps` items along `axis`. The result may lie outside the tensor.
    #[inline(always)]
    pub(super) fn along(self, axis: CopyAxis, steps: usize) -> Self {
        Self {
            src: self.src.wrapping_offset(axis.src.wrapping_mul(steps as isize)),
            dst: self.dst.wrapping_offset(axis.dst.wrapping_mul(steps as isize)),
        }
    }
}

/// The two axes that a kernel copies in one call.
///
/// A cursor is *valid for* a plane if every item that the two axes reach from it is readable in
/// the source and writable in the destination, and the two sides do not overlap.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    /// The bytes that move as one: an element, or a contiguous run of them.
    pub(super) item: usize,
    pub(super) rows: CopyAxis,
    /// The axis along which the destination is contiguous.
    pub(super) columns: CopyAxis,
}

/// A tensor as a stack of planes.
pub(super) struct CopyPlan<'a> {
    pub(super) plane: Plane,
    /// The other axes, innermost first.
    stack: &'a [CopyAxis],
}

impl<'a> CopyPlan<'a> {
    /// Plans the copy of a layout that meets the conditions of [`gather`](super::gather), which
    /// keep the casts and the plain arithmetic here in range.
    pub(super) fn new(
        shape: &[i64],
        strides: &[i64],
        mut item: usize,
        axes: &'a mut [CopyAxis; 64],
    ) -> Self {
        let mut count = 0;
        let mut dst = item as isize;
        // The stride of an axis of size 1 means nothing, and may be any number.
        let sized = shape.iter().zip(strides).rev().filter(|(len, _)| **len > 1);
        let element = item as isize;
        for (&len, &stride) in sized {
            let (len, src) = (len as usize, stride as isize * element);
            match axes[..count].last_mut() {
                None if src == item as isize => item *= len,
                Some(inner) if inner.src.checked_mul(inner.len as isize) == Some(src) => {
                    inner.len *= len;
                }
                _ => {
                    axes[count] = CopyAxis { len, src, dst };
                    count += 1;
                }
            }
            dst *= len as isize;
        }

        // Pairing the columns with the axis that is densest in the source lets a kernel use whole
        // cache lines on both sides.
        let axes = &mut axes[..count.max(2)];
        let step = |i: usize| axes[i].src.unsigned_abs();
        let denser = (1..count).filter(|&i| (1..step(0)).contains(&step(i)));
        if let Some(densest) = denser.min_by_key(|&i| step(i)) {
            axes[1..=densest].rotate_right(1);
        }
        Self { plane: Plane { item, rows: axes[1], columns: axes[0] }, stack: &axes[2..] }
    }

    /// Calls `visit` with the first item of each plane.
    pub(super) fn for_each_plane(&self, start: Cursor, visit: impl Fn(Cursor)) {
        walk(self.stack, start, &visit);
    }
}

fn walk(stack: &[CopyAxis], at: Cursor, visit: &impl Fn(Cursor)) {
    match *stack {
        [] => visit(at),
        [axis] => (0..axis.len).for_each(|i| visit(at.along(axis, i))),
        [ref inner @ .., axis] => (0..axis.len).for_each(|i| walk(inner, at.along(axis, i), visit)),
    }
}
