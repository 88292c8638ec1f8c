//! The vector kernels, and the choice between them at run time.
//!
//! They are written once, for a vector of two lanes. Each architecture supplies the instructions.

#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod instructions;
mod repeat;
mod shuffle;
#[cfg(test)]
mod tests;
mod transpose;

use super::plan::{CopyPlan, Cursor};
use super::reading;
use instructions::{Simd, Vector};
use repeat::Repeat;
use shuffle::Shuffle;
use transpose::Transpose;

/// The bytes in half a vector. The two halves are rearranged separately.
const LANE: usize = 16;

/// A source that spans this many bytes is taken to lie outside the nearer caches.
const LARGE: usize = 2 << 20;

/// A vector kernel, prepared for one shape of slab.
#[expect(clippy::large_enum_variant, reason = "there is one, on the stack")]
pub(super) enum Kernel {
    Repeat(Repeat),
    Shuffle(Shuffle),
    Transpose(Transpose),
}

impl Kernel {
    /// Returns the kernel for the plan's slab, if there is one and this processor can run it.
    #[inline]
    pub(super) fn choose(plan: &CopyPlan<'_>) -> Option<Self> {
        let cpu = Simd::detect().filter(|_| plan.slab.item <= LANE)?;
        match Shuffle::roles(plan) {
            Some(roles) => Some(Self::Shuffle(Shuffle::new(cpu, plan, &roles))),
            None if plan.slab.columns.src == 0 => Repeat::new(cpu, &plan.slab).map(Self::Repeat),
            None => Transpose::new(cpu, plan).map(Self::Transpose),
        }
    }

    /// Copies one slab.
    ///
    /// # Safety
    ///
    /// `at` is valid for the slab of the plan that this kernel was chosen for.
    pub(super) unsafe fn copy(&self, at: Cursor) {
        match self {
            // SAFETY: the caller vouches for `at`, and a kernel exists only if its instructions do.
            Self::Repeat(kernel) => unsafe { kernel.copy(at) },
            // SAFETY: the caller vouches for `at`.
            Self::Shuffle(kernel) => unsafe { kernel.copy(at) },
            // SAFETY: the caller vouches for `at`.
            Self::Transpose(kernel) => unsafe { kernel.copy(at) },
        }
    }
}

/// Loads two lanes of the source.
///
/// # Safety
///
/// A lane is readable at each pointer.
#[inline(always)]
unsafe fn load(cpu: Simd, low: *const u8, high: *const u8) -> Vector {
    // SAFETY: the caller's promise is the same.
    unsafe { cpu.load_lanes(reading(low, LANE), reading(high, LANE)) }
}
