//! The kernel for every plane on every processor: one item at a time, in bands that fit the cache.

use super::plan::{CopyAxis, Cursor, Plane};

/// An axis shorter than this does not pay for starting a loop.
const SHORT: usize = 8;

/// Copies one plane.
///
/// # Safety
///
/// `at` is valid for `plane`.
pub(super) unsafe fn copy(plane: &Plane, at: Cursor) {
    // A size known at compile time turns a call to `memcpy` into a move or two.
    let copy = match plane.item {
        1 => copy_sized::<1>,
        2 => copy_sized::<2>,
        3 => copy_sized::<3>,
        4 => copy_sized::<4>,
        6 => copy_sized::<6>,
        8 => copy_sized::<8>,
        12 => copy_sized::<12>,
        16 => copy_sized::<16>,
        _ => copy_sized::<0>,
    };
    // SAFETY: the caller vouches for `at`, and the size is the plane's or 0.
    unsafe { copy(plane, at) }
}

/// # Safety
///
/// `at` is valid for `plane`, and `SIZE` is `plane.item` or 0.
unsafe fn copy_sized<const SIZE: usize>(plane: &Plane, at: Cursor) {
    let &Plane { item, rows, columns } = plane;
    let item = if SIZE == 0 { item } else { SIZE };
    // Where the outer loop comes back to the same cache lines, the inner axis is cut into bands
    // that stay cached between visits: long ones for a few channels, short ones for a transpose.
    let (outer, inner, band) = if columns.len < SHORT && columns.len < rows.len {
        (columns, rows, 256)
    } else if !(1..columns.src.unsigned_abs()).contains(&rows.src.unsigned_abs()) {
        (rows, columns, columns.len)
    } else if rows.len < SHORT {
        (rows, columns, 256)
    } else {
        (rows, columns, 32)
    };

    let mut done = 0;
    while done < inner.len {
        let line = CopyAxis { len: band.min(inner.len - done), ..inner };
        for i in 0..outer.len {
            let at = at.along(inner, done).along(outer, i);
            if line.src == 0 && line.dst == item as isize {
                // Spelling out the steps of a broadcast lets the compiler vectorise it.
                let line = CopyAxis { src: 0, dst: item as isize, ..line };
                // SAFETY: the line is part of the plane.
                unsafe { copy_line(line, item, at) };
            } else {
                // SAFETY: the line is part of the plane.
                unsafe { copy_line(line, item, at) };
            }
        }
        done += line.len;
    }
}

/// # Safety
///
/// The items along `line` from `at` are part of a plane that is being copied.
#[inline(always)]
unsafe fn copy_line(line: CopyAxis, item: usize, at: Cursor) {
    for i in 0..line.len {
        let Cursor { src, dst } = at.along(line, i);
        // SAFETY: `src` is an item and `dst` its place. Bytes need no alignment.
        unsafe { core::ptr::copy_nonoverlapping(src, dst, item) };
    }
}
