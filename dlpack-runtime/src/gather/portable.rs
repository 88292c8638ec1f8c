//! The kernel for every slab on every processor: one item at a time, in bands that fit the cache.

use super::plan::{CopyAxis, Cursor, Slab};
use super::reading;

/// An axis shorter than this does not pay for starting a loop.
const SHORT: usize = 16;

/// The largest item that moves without a call to `memcpy`.
const SMALL: usize = 64;

/// Copies one slab.
///
/// # Safety
///
/// `at` is valid for `slab`.
pub(super) unsafe fn copy(slab: &Slab, at: Cursor) {
    let &Slab { item, layers, rows, columns } = slab;
    let copy = match item {
        1 => copy_lines::<1, 1>,
        2 => copy_lines::<2, 1>,
        4 => copy_lines::<4, 1>,
        8 => copy_lines::<8, 1>,
        16 => copy_lines::<16, 1>,
        3 => copy_lines::<2, 2>,
        5..8 => copy_lines::<4, 2>,
        9..16 => copy_lines::<8, 2>,
        17..=32 => copy_lines::<16, 2>,
        33..=SMALL => copy_lines::<32, 2>,
        _ => copy_lines::<0, 1>,
    };

    // The innermost loop takes a long axis. Where the loops around it come back to the same cache
    // lines, it is cut into bands that stay cached between visits.
    let (none, narrow) = (CopyAxis::ONE, columns.len * item < SMALL && columns.len < SHORT);
    let (outside, [outer, middle, inner], band) = if narrow && rows.len >= SHORT {
        (layers, [none, columns, rows], 128)
    } else if narrow && layers.len >= SHORT {
        (none, [rows, columns, layers], 64)
    } else if (1..columns.src.unsigned_abs()).contains(&rows.src.unsigned_abs()) && columns.len > 32
    {
        (layers, [none, rows, columns], if rows.len < SHORT { 128 } else { 32 })
    } else {
        (none, [layers, rows, columns], columns.len)
    };
    for i in 0..outside.len {
        let mut done = 0;
        while done < inner.len {
            let line = CopyAxis { len: band.min(inner.len - done), ..inner };
            let at = at.along(outside, i).along(inner, done);
            // SAFETY: the band is part of the slab, and each arm's words cover its items.
            unsafe { copy(item, &[outer, middle, line], at) };
            done += band;
        }
    }
}

/// Copies every item that three axes reach.
///
/// # Safety
///
/// Those are part of a slab that is being copied. `item` is as for [`copy_item`].
unsafe fn copy_lines<const WORD: usize, const WORDS: usize>(
    item: usize,
    &[outer, middle, line]: &[CopyAxis; 3],
    at: Cursor,
) {
    for i in 0..outer.len {
        for j in 0..middle.len {
            let at = at.along(outer, i).along(middle, j);
            if WORD == 1 && line.src == 0 && line.dst == 1 {
                // SAFETY: the line repeats this one byte.
                let byte = unsafe { reading(at.src, 1).read() };
                // SAFETY: its places are adjacent.
                unsafe { at.dst.write_bytes(byte, line.len) };
            } else if WORDS == 1 && line.src == 0 && line.dst == WORD as isize {
                // Spelling out the steps of a broadcast lets the compiler vectorise it.
                let line = CopyAxis { src: 0, dst: WORD as isize, ..line };
                // SAFETY: the caller vouches for the line and its items.
                unsafe { copy_line::<WORD, WORDS>(item, line, at) };
            } else if WORDS == 1 && line.dst == WORD as isize {
                // Spelling out the usual step saves the loop an addition for each item.
                let line = CopyAxis { dst: WORD as isize, ..line };
                // SAFETY: likewise.
                unsafe { copy_line::<WORD, WORDS>(item, line, at) };
            } else {
                // SAFETY: likewise.
                unsafe { copy_line::<WORD, WORDS>(item, line, at) };
            }
        }
    }
}

/// # Safety
///
/// As for [`copy_lines`], with one axis.
#[inline(always)]
unsafe fn copy_line<const WORD: usize, const WORDS: usize>(
    item: usize,
    line: CopyAxis,
    at: Cursor,
) {
    for k in 0..line.len {
        // SAFETY: this item is on the line, and the caller vouches for its size.
        unsafe { copy_item::<WORD, WORDS>(item, at.along(line, k)) };
    }
}

/// Moves an item as one or two words, which may overlap. A size known at compile time turns a call to
/// `memcpy` into a move.
///
/// # Safety
///
/// `at` is an item of `item` bytes, and its place. It has from one to `WORDS` times `WORD` bytes, or
/// any number if `WORD` is 0.
#[inline(always)]
unsafe fn copy_item<const WORD: usize, const WORDS: usize>(item: usize, at: Cursor) {
    let size = if WORD == 0 { item } else { WORD };
    // SAFETY: these are the item's first bytes, and bytes need no alignment.
    unsafe { at.dst.copy_from_nonoverlapping(reading(at.src, size), size) };
    if WORDS == 2 {
        let (src, dst) = (at.src.wrapping_add(item - size), at.dst.wrapping_add(item - size));
        // SAFETY: these are its last bytes.
        unsafe { dst.copy_from_nonoverlapping(reading(src, size), size) };
    }
}
