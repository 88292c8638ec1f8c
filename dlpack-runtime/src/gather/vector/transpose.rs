//! Transposes a slab whose source is contiguous from row to row, in blocks held in registers.
//!
//! Each layer is cut into tiles: a *strip* of rows, by a *band* of a few columns. So a tile reads
//! one run of the source for each column, and writes a cache line or a few of each row.
//! The processor cannot foresee those jumps, so in a large tensor each tile prefetches the next.

use super::{LANE, LARGE, Simd, Vector, load};
use crate::gather::plan::{CopyAxis, CopyPlan, Cursor, Slab};

const CACHE_LINE: usize = 64;

/// The size of a tile: the bytes in a run of the source, and the fewest columns. If the tensor is in a
/// near cache, two tiles should fit in the first. Main memory is faster in long runs.
const NEAR: (usize, usize) = (256, 32);
const FAR: (usize, usize) = (4096, 16);

/// The processor foresees steps up to this size, as in a batch of small matrices.
const SHORT_STEP: usize = 256;

pub(in crate::gather) struct Transpose {
    cpu: Simd,
    /// At least a lane of rows by a lane of columns.
    slab: Slab,
    pub(super) prefetches: bool,
}

impl Transpose {
    #[inline]
    pub(super) fn new(cpu: Simd, plan: &CopyPlan<'_>) -> Option<Self> {
        let Slab { item, rows, columns, .. } = plan.slab;
        let fits = matches!(item, 1 | 2 | 4 | 8 | 16)
            && rows.src.unsigned_abs() == item
            && rows.len * item >= LANE
            && columns.len * item >= LANE;
        let prefetches = plan.span >= LARGE
            && columns.src.unsigned_abs().max(rows.dst.unsigned_abs()) > SHORT_STEP;
        fits.then_some(Self { cpu, slab: plan.slab, prefetches })
    }

    /// # Safety
    ///
    /// `at` is valid for the slab of the plan given to [`Self::new`].
    pub(super) unsafe fn copy(&self, at: Cursor) {
        let copy = match self.slab.item {
            1 => Self::copy_tiles::<16>,
            2 => Self::copy_tiles::<8>,
            4 => Self::copy_tiles::<4>,
            8 => Self::copy_tiles::<2>,
            _ => Self::copy_tiles::<1>,
        };
        // SAFETY: the caller vouches for `at`, `self.cpu` proves the instructions, and the count fits the item.
        unsafe { copy(self, at) }
    }

    /// # Safety
    ///
    /// As for [`Self::copy`], and `N` items fill a lane.
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
    unsafe fn copy_tiles<const N: usize>(&self, mut at: Cursor) {
        let &Self { cpu, slab: Slab { layers, mut rows, columns, .. }, prefetches } = self;
        let item = LANE / N;
        if rows.src < 0 {
            at = at.along(rows, rows.len - 1);
            rows.dst = -rows.dst;
        }
        // The same steps, as constants.
        let rows = CopyAxis { src: item as isize, ..rows };
        let columns = CopyAxis { dst: item as isize, ..columns };
        let ((run, band), line) = (if prefetches { FAR } else { NEAR }, CACHE_LINE / item);
        let (strip, band) = (run / item, band.max(line));
        // A block's two squares overlap if the columns are too few. The last blocks along either axis
        // step back to end with it.
        let second = N.min(columns.len - N);
        let (last_row, last_column) = (rows.len - N, columns.len - N - second);

        for layer in 0..layers.len {
            let origin = at.along(layers, layer);
            let (mut top, mut left) = (0, 0);
            while top < rows.len {
                let (bottom, right) = (rows.len.min(top + strip), columns.len.min(left + band));
                let (next_top, next_left) =
                    if right < columns.len { (top, right) } else { (bottom, 0) };
                let next = match next_top < rows.len {
                    true => origin.along(rows, next_top).along(columns, next_left),
                    false => origin.along(layers, 1),
                };
                let mut row = top;
                while row < bottom {
                    let start = origin.along(rows, row.min(last_row));
                    let mut column = left;
                    while column < right {
                        if prefetches {
                            let corner = next.along(columns, column - left);
                            prefetch::<N>(cpu, corner, rows, columns, row - top);
                        }
                        if column + line <= right {
                            let corner = start.along(columns, column);
                            // SAFETY: the blocks start by `last_row` and end by `right`, so they are in the slab.
                            unsafe { copy_blocks::<N, 2>(cpu, corner, rows, columns, N) };
                            column += line;
                        } else {
                            let corner = start.along(columns, column.min(last_column));
                            // SAFETY: the block starts by `last_row` and `last_column`, so it is in the slab.
                            unsafe { copy_blocks::<N, 1>(cpu, corner, rows, columns, second) };
                            column += 2 * N;
                        }
                    }
                    row += N;
                }
                (top, left) = (next_top, next_left);
            }
        }
    }
}

/// Prefetches a share of the tile at `corner`, for one cache line of its width: the destination of `N`
/// rows from `row`, and as many lines of the source.
#[inline(always)]
fn prefetch<const N: usize>(
    cpu: Simd,
    corner: Cursor,
    rows: CopyAxis,
    columns: CopyAxis,
    row: usize,
) {
    // The source has `line` runs, which take turns. A tile shares its first lines with the one before it.
    let line = CACHE_LINE / LANE * N;
    let runs = corner.along(columns, row % line).along(rows, row / line * line);
    for i in 0..N {
        cpu.prefetch(runs.along(columns, i).src.wrapping_add(CACHE_LINE - 1));
        cpu.prefetch(corner.along(rows, row + i).dst.wrapping_add(CACHE_LINE - 1));
    }
}

/// Copies `COUNT` blocks that lie side by side from `corner`. A block is two squares of `N` by `N` items,
/// one for each lane, `second` columns apart.
///
/// # Safety
///
/// The squares are part of a slab that is being copied, whose rows are adjacent in the source. `N` items
/// fill a lane.
#[inline(always)]
#[expect(clippy::needless_range_loop, reason = "iterators would be compiled for each count")]
unsafe fn copy_blocks<const N: usize, const COUNT: usize>(
    cpu: Simd,
    corner: Cursor,
    rows: CopyAxis,
    columns: CopyAxis,
    second: usize,
) {
    let mut blocks = [[cpu.zero(); N]; COUNT];
    for k in 0..COUNT {
        for i in 0..N {
            let low = corner.along(columns, 2 * N * k + i);
            // SAFETY: each lane is a column of a square.
            blocks[k][i] = unsafe { load(cpu, low.src, low.along(columns, second).src) };
        }
        blocks[k] = transposed(cpu, blocks[k]);
    }
    // A row is written at once, so rows a power of two apart cannot evict one another half written.
    for i in 0..N {
        for k in 0..COUNT {
            let low = corner.along(columns, 2 * N * k).along(rows, i);
            if second == N {
                // SAFETY: this is a row of both squares, which lie side by side.
                unsafe { cpu.store(low.dst, blocks[k][i]) };
            } else {
                // SAFETY: each lane is a row of a square.
                unsafe { cpu.store_lanes(low.dst, low.along(columns, second).dst, blocks[k][i]) };
            }
        }
    }
}

/// Transposes the square in each lane.
#[inline(always)]
fn transposed<const N: usize>(cpu: Simd, mut block: [Vector; N]) -> [Vector; N] {
    // Each round rotates the bits of an item's (vector, position) index by one, so these swap them.
    for _ in 0..N.ilog2() {
        let before = block;
        for i in 0..N / 2 {
            [block[2 * i], block[2 * i + 1]] = cpu.interleave::<N>(before[i], before[N / 2 + i]);
        }
    }
    block
}
