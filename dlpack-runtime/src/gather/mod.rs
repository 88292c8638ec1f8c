//! Copies a strided tensor into contiguous memory.
//!
//! [`plan`] reduces the layout to a stack of equal planes, and one kernel copies each plane: a
//! vector kernel where the processor and the layout allow it, or else the [`portable`] one.
//! No kernel reads the gaps between elements, which may belong to someone else.

#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod avx2;
mod plan;
mod portable;
#[cfg(test)]
mod tests;

use plan::{CopyPlan, Cursor};

/// Copies the elements of a strided tensor to `dst`, in row-major order.
///
/// `src` is the first element and `strides` count elements. Neither pointer need be aligned.
///
/// # Safety
///
/// `shape` and `strides` have one length, at most 64. All sizes and `item_size` are positive.
/// Every element is readable, at a byte offset from `src` that fits `isize`. `dst` has room for all
/// the elements and overlaps none of them.
pub(crate) unsafe fn gather(
    src: *const u8,
    shape: &[i64],
    strides: &[i64],
    item_size: usize,
    dst: *mut u8,
) {
    let mut axes = plan::NO_AXES;
    let plan = CopyPlan::new(shape, strides, item_size, &mut axes);
    let start = Cursor { src, dst };

    #[cfg(all(feature = "std", target_arch = "x86_64"))]
    if let Some(kernel) = avx2::Kernel::choose(&plan.plane) {
        // SAFETY: the planes hold the caller's elements, each with its place in `dst`.
        return plan.for_each_plane(start, |at| unsafe { kernel.copy(at) });
    }
    // SAFETY: the planes hold the caller's elements, each with its place in `dst`.
    plan.for_each_plane(start, |at| unsafe { portable::copy(&plan.plane, at) });
}
