//! The kernels' instructions on x86-64, behind a proof that the processor has them.

use core::arch::x86_64::*;

/// Two lanes of 16 bytes.
pub(super) type Vector = __m256i;

/// Proof that the processor has AVX2.
#[derive(Clone, Copy)]
pub(super) struct Simd(());

impl Simd {
    pub(super) fn detect() -> Option<Self> {
        std::is_x86_feature_detected!("avx2").then_some(Self(()))
    }

    #[inline(always)]
    pub(super) fn zero(self) -> Vector {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_setzero_si256() }
    }

    /// Four copies of a word.
    #[inline(always)]
    pub(super) fn splat(self, word: u64) -> Vector {
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_set1_epi64x(word as i64) }
    }

    /// Adds to `sum` the bytes that `picks` indexes in each lane of `from`. Index 128 picks none.
    #[inline(always)]
    pub(super) fn pick(self, sum: Vector, from: Vector, picks: Vector) -> Vector {
        // SAFETY: `self` proves AVX2.
        let picked = unsafe { _mm256_shuffle_epi8(from, picks) };
        // SAFETY: `self` proves AVX2.
        unsafe { _mm256_or_si256(sum, picked) }
    }

    /// Alternates the items of `a` and `b` in each lane. There are `N` to a lane: 2, 4, 8 or 16.
    #[inline(always)]
    pub(super) fn interleave<const N: usize>(self, a: Vector, b: Vector) -> [Vector; 2] {
        macro_rules! both {
            ($low:ident, $high:ident) => {{
                // SAFETY: `self` proves AVX2.
                let low = unsafe { $low(a, b) };
                // SAFETY: `self` proves AVX2.
                let high = unsafe { $high(a, b) };
                [low, high]
            }};
        }
        match N {
            2 => both!(_mm256_unpacklo_epi64, _mm256_unpackhi_epi64),
            4 => both!(_mm256_unpacklo_epi32, _mm256_unpackhi_epi32),
            8 => both!(_mm256_unpacklo_epi16, _mm256_unpackhi_epi16),
            _ => both!(_mm256_unpacklo_epi8, _mm256_unpackhi_epi8),
        }
    }

    /// # Safety
    ///
    /// 16 bytes are readable at each pointer.
    #[inline(always)]
    pub(super) unsafe fn load_lanes(self, low: *const u8, high: *const u8) -> Vector {
        // SAFETY: `self` proves AVX2, and the caller vouches for the memory.
        unsafe { _mm256_loadu2_m128i(high.cast(), low.cast()) }
    }

    /// # Safety
    ///
    /// 16 bytes are writable at each pointer.
    #[inline(always)]
    pub(super) unsafe fn store_lanes(self, low: *mut u8, high: *mut u8, value: Vector) {
        // SAFETY: `self` proves AVX2, and the caller vouches for the memory.
        unsafe { _mm256_storeu2_m128i(high.cast(), low.cast(), value) }
    }

    /// # Safety
    ///
    /// 32 bytes are writable at `to`.
    #[inline(always)]
    pub(super) unsafe fn store(self, to: *mut u8, value: Vector) {
        // SAFETY: `self` proves AVX2, and the caller vouches for the memory.
        unsafe { _mm256_storeu_si256(to.cast(), value) }
    }

    /// Hints that the cache line at `address` is needed soon.
    #[inline(always)]
    pub(super) fn prefetch(self, address: *const u8) {
        // SAFETY: `self` proves SSE. A prefetch is no access, and takes any address.
        unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
    }
}
