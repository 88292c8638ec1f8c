//! The kernels' instructions on AArch64. Each does what its namesake in `avx2.rs` does.

use core::arch::aarch64::*;
use core::arch::asm;
use core::mem::transmute;

use super::LANE;

/// Two lanes of 16 bytes, in a register each.
pub(super) type Vector = [uint8x16_t; 2];

/// Proof that the processor has NEON. This module is built only for targets that always do.
#[derive(Clone, Copy)]
pub(super) struct Simd(());

impl Simd {
    pub(super) fn detect() -> Option<Self> {
        Some(Self(()))
    }

    #[inline(always)]
    pub(super) fn zero(self) -> Vector {
        // SAFETY: `self` proves NEON.
        [unsafe { vdupq_n_u8(0) }; 2]
    }

    #[inline(always)]
    pub(super) fn splat(self, word: u64) -> Vector {
        // SAFETY: both types are 32 bytes of integers.
        unsafe { transmute::<[u64; 4], Vector>([word; 4]) }
    }

    #[inline(always)]
    pub(super) fn pick(self, mut sum: Vector, from: Vector, picks: Vector) -> Vector {
        for lane in 0..2 {
            // SAFETY: `self` proves NEON.
            let picked = unsafe { vqtbl1q_u8(from[lane], picks[lane]) };
            // SAFETY: `self` proves NEON.
            sum[lane] = unsafe { vorrq_u8(sum[lane], picked) };
        }
        sum
    }

    #[inline(always)]
    #[expect(clippy::useless_transmute, reason = "only the arm for bytes needs none")]
    pub(super) fn interleave<const N: usize>(self, a: Vector, b: Vector) -> [Vector; 2] {
        macro_rules! both {
            ($items:ty, $low:ident, $high:ident) => {{
                // SAFETY: both types are 64 bytes of integers.
                let [a, b] = unsafe { transmute::<[Vector; 2], [[$items; 2]; 2]>([a, b]) };
                // SAFETY: `self` proves NEON.
                let low = [0, 1].map(|lane| unsafe { $low(a[lane], b[lane]) });
                // SAFETY: `self` proves NEON.
                let high = [0, 1].map(|lane| unsafe { $high(a[lane], b[lane]) });
                // SAFETY: both types are 64 bytes of integers.
                unsafe { transmute::<[[$items; 2]; 2], [Vector; 2]>([low, high]) }
            }};
        }
        match N {
            2 => both!(uint64x2_t, vzip1q_u64, vzip2q_u64),
            4 => both!(uint32x4_t, vzip1q_u32, vzip2q_u32),
            8 => both!(uint16x8_t, vzip1q_u16, vzip2q_u16),
            _ => both!(uint8x16_t, vzip1q_u8, vzip2q_u8),
        }
    }

    /// # Safety
    ///
    /// 16 bytes are readable at each pointer.
    #[inline(always)]
    pub(super) unsafe fn load_lanes(self, low: *const u8, high: *const u8) -> Vector {
        // SAFETY: `self` proves NEON, and the caller vouches for the memory.
        [low, high].map(|from| unsafe { vld1q_u8(from) })
    }

    /// # Safety
    ///
    /// 16 bytes are writable at each pointer.
    #[inline(always)]
    pub(super) unsafe fn store_lanes(self, low: *mut u8, high: *mut u8, value: Vector) {
        // SAFETY: `self` proves NEON, and the caller vouches for the memory.
        unsafe { vst1q_u8(low, value[0]) };
        // SAFETY: likewise.
        unsafe { vst1q_u8(high, value[1]) };
    }

    /// # Safety
    ///
    /// 32 bytes are writable at `to`.
    #[inline(always)]
    pub(super) unsafe fn store(self, to: *mut u8, value: Vector) {
        // SAFETY: these are the two halves of the caller's bytes.
        unsafe { self.store_lanes(to, to.wrapping_add(LANE), value) }
    }

    #[inline(always)]
    pub(super) fn prefetch(self, address: *const u8) {
        // SAFETY: a prefetch is no access, takes any address, and changes no register.
        unsafe {
            asm!("prfm pldl2keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags))
        }
    }
}
