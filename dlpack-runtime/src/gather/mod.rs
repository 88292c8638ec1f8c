//! Copies a strided tensor into contiguous memory.

/// Copies the elements of a strided tensor to `dst`, in row-major order.
///
/// # Safety
///
/// `shape` and `strides` have one length, at most 64, and no size is below 1. Every element is
/// readable, at a byte offset from `src` that fits `isize`. `dst` has room for all the elements
/// and overlaps none of them.
pub(crate) unsafe fn gather(
    src: *const u8,
    shape: &[i64],
    strides: &[i64],
    item_size: usize,
    dst: *mut u8,
) {
    let Some((&len, inner)) = shape.split_first() else {
        // SAFETY: `src` is the one element, and `dst` has room for it.
        return unsafe { core::ptr::copy_nonoverlapping(src, dst, item_size) };
    };
    let step = inner.iter().product::<i64>() as usize * item_size;
    for i in 0..len {
        let src = src.wrapping_offset((i * strides[0]) as isize * item_size as isize);
        let dst = dst.wrapping_add(i as usize * step);
        // SAFETY: this is a part of the caller's tensor, and its place in `dst`.
        unsafe { gather(src, inner, &strides[1..], item_size, dst) };
    }
}
