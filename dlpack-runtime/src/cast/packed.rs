//! The loop that converts packed elements. The compiler vectorises it.

use bytemuck::pod_read_unaligned;

use super::scalars::{Number, Scalar, Target};

/// # Safety
///
/// As for a [`Kernel`](super::Kernel).
pub(super) unsafe fn convert<S: Scalar, T: Target>(
    source: &[u8],
    target: *mut u8,
) -> Result<(), Number> {
    #[cfg(all(target_arch = "x86_64", feature = "std"))]
    if const { size_of::<S>() <= 8 && size_of::<T>() <= 8 } && std::is_x86_feature_detected!("avx2")
    {
        // SAFETY: the processor has AVX2, and the caller's promise is the same.
        return unsafe { convert_with_avx2::<S, T>(source, target) };
    }
    // SAFETY: the caller's promise is the same.
    unsafe { convert_inline::<S, T>(source, target) }
}

/// # Safety
///
/// As for [`convert`], and the processor has AVX2.
#[cfg(all(target_arch = "x86_64", feature = "std"))]
#[target_feature(enable = "avx2")]
unsafe fn convert_with_avx2<S: Scalar, T: Target>(
    source: &[u8],
    target: *mut u8,
) -> Result<(), Number> {
    // SAFETY: the caller's promise is the same.
    unsafe { convert_inline::<S, T>(source, target) }
}

/// # Safety
///
/// As for [`convert`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn convert_inline<S: Scalar, T: Target>(
    source: &[u8],
    target: *mut u8,
) -> Result<(), Number> {
    // A loop with no early exit vectorises.
    let mut marks = S::zeroed();
    for (k, bytes) in source.chunks_exact(size_of::<S>()).enumerate() {
        let value: S = pod_read_unaligned(bytes);
        marks = value.mark::<T>(marks);
        let converted = T::nearest(value.prepared_for::<T>().number());
        // SAFETY: the target has room for one `T` for each value, and this write needs no alignment.
        unsafe { target.cast::<T>().wrapping_add(k).write_unaligned(converted) };
    }
    if S::all_fit::<T>(marks) {
        return Ok(());
    }
    for bytes in source.chunks_exact(size_of::<S>()) {
        let value: S = pod_read_unaligned(bytes);
        if !S::all_fit::<T>(value.mark::<T>(S::zeroed())) {
            return Err(value.number());
        }
    }
    Ok(())
}
