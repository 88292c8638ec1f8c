//! Copies a strided tensor into contiguous memory.
//!
//! [`plan`] reduces the layout to a stack of equal slabs, and one kernel copies each slab: a
//! vector kernel where the processor and the layout allow it, or else the [`portable`] one.

mod plan;
mod portable;
#[cfg(test)]
pub(crate) mod samples;
#[cfg(test)]
mod tests;
#[cfg(any(
    all(target_arch = "x86_64", feature = "std"),
    all(target_arch = "aarch64", target_endian = "little", target_feature = "neon")
))]
mod vector;

use plan::{CopyAxis, CopyPlan, Cursor};

/// The elements of a tensor on the host.
///
/// It is *readable* if all this holds:
///
/// - `shape` and `strides` have one length, at most 64. All sizes and `item` are positive.
/// - Every element lies at a byte offset from `first` that fits `isize`, is initialised, and is not
///   written meanwhile. Unless `private_gaps`, the same goes for all bytes between them.
#[derive(Clone, Copy)]
pub(crate) struct Elements<'a> {
    /// It need not be aligned.
    pub(crate) first: *const u8,
    pub(crate) shape: &'a [i64],
    /// They count elements.
    pub(crate) strides: &'a [i64],
    /// The bytes in an element.
    pub(crate) item: usize,
    /// Whether the gaps may belong to someone else, so that no kernel may read them.
    pub(crate) private_gaps: bool,
}

/// Copies the elements to `dst`, in row-major order.
///
/// # Safety
///
/// `source` is readable. `dst` has room for all the elements, and lies outside their span. It need
/// not be aligned.
pub(crate) unsafe fn gather(source: &Elements<'_>, dst: *mut u8) {
    // Clearing room for the highest rank would take longer than a small copy.
    let (mut few, mut many);
    let axes: &mut [CopyAxis] = if source.shape.len() <= 6 {
        few = [CopyAxis::ONE; 6];
        &mut few
    } else {
        many = [CopyAxis::ONE; 64];
        &mut many
    };
    let plan = CopyPlan::new(source, axes);
    let start = Cursor { src: source.first, dst };

    #[cfg(any(
        all(target_arch = "x86_64", feature = "std"),
        all(target_arch = "aarch64", target_endian = "little", target_feature = "neon")
    ))]
    if let Some(kernel) = vector::Kernel::choose(&plan) {
        // SAFETY: the slabs hold the caller's elements, each with its place in `dst`.
        return plan.for_each_slab(start, &|at| unsafe { kernel.copy(at) });
    }
    // SAFETY: the slabs hold the caller's elements, each with its place in `dst`.
    plan.for_each_slab(start, &|at| unsafe { portable::copy(&plan.slab, at) });
}

/// Every read of the source takes its address from here, so that the tests can audit it.
#[inline(always)]
fn reading(address: *const u8, _bytes: usize) -> *const u8 {
    #[cfg(test)]
    samples::audit(address, _bytes);
    address
}
