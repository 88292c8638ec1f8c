//! The vector kernels of x86-64, and the choice between them at run time.

mod ops;
mod shuffle;
mod transpose;

use super::plan::{Cursor, Plane};
use ops::Avx2;
use shuffle::Shuffle;
use transpose::Transpose;

/// The bytes in half a register. AVX2 rearranges the two halves separately.
const LANE: usize = 16;

/// A vector kernel, prepared for one shape of plane.
#[expect(clippy::large_enum_variant, reason = "there is one, on the stack")]
pub(super) enum Kernel {
    Shuffle(Shuffle),
    Transpose(Transpose),
}

impl Kernel {
    /// Returns the kernel for `plane`, if there is one and this processor can run it.
    pub(super) fn choose(plane: &Plane) -> Option<Self> {
        let cpu = Avx2::detect()?;
        let shuffle = Shuffle::new(cpu, plane).map(Self::Shuffle);
        shuffle.or_else(|| Transpose::new(cpu, plane).map(Self::Transpose))
    }

    /// Copies one plane.
    ///
    /// # Safety
    ///
    /// `at` is valid for the plane that this kernel was chosen for.
    pub(super) unsafe fn copy(&self, at: Cursor) {
        match self {
            // SAFETY: the caller vouches for `at`.
            Self::Shuffle(kernel) => unsafe { kernel.copy(at) },
            // SAFETY: the caller vouches for `at`.
            Self::Transpose(kernel) => unsafe { kernel.copy(at) },
        }
    }
}

/// The starts of blocks of `size` that cover `0..len`, where `size <= len`. The last block steps
/// back to end at `len`, so no kernel needs a scalar tail.
#[inline(always)]
fn blocks(len: usize, size: usize) -> impl Iterator<Item = usize> {
    (0..len.div_ceil(size)).map(move |i| (i * size).min(len - size))
}
