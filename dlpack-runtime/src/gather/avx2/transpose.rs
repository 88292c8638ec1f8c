//! Transposes a plane whose source is contiguous from row to row, in blocks held in registers.
//!
//! The plane is cut into bands one cache line of the destination wide. Each band reads a few
//! source lines from end to end, which the processor prefetches, and fills every cache line that
//! it touches at once, so rows a power of two apart cannot evict one another half written.

use super::LANE;
use super::ops::{Avx2, Vector};
use crate::gather::plan::{CopyAxis, Cursor, Plane};

const CACHE_LINE: usize = 64;

/// A destination that spans this many bytes is written past the cache, which would not hold it.
const STREAM_FROM: usize = 4 << 20;

/// How far ahead of the stores their cache lines are fetched.
const ROWS_AHEAD: usize = 16;

pub(in crate::gather) struct Transpose {
    cpu: Avx2,
    /// At least one block in size: a lane of rows by two lanes of columns.
    plane: Plane,
}

impl Transpose {
    pub(super) fn new(cpu: Avx2, &plane: &Plane) -> Option<Self> {
        let Plane { item, rows, columns } = plane;
        let fits = matches!(item, 1 | 2 | 4 | 8)
            && rows.src.unsigned_abs() == item
            && rows.len * item >= LANE
            && columns.len * item >= 2 * LANE;
        fits.then_some(Self { cpu, plane })
    }

    /// Whether the plane at `dst` is large, and made of whole cache lines.
    pub(in crate::gather) fn streams(&self, dst: *mut u8) -> bool {
        let Plane { item, rows, columns } = self.plane;
        let pitch = rows.dst.unsigned_abs();
        rows.len * pitch >= STREAM_FROM
            && (dst.addr() | pitch | (columns.len * item)) % CACHE_LINE == 0
    }

    /// # Safety
    ///
    /// `at` is valid for the plane given to [`Self::new`].
    pub(super) unsafe fn copy(&self, at: Cursor) {
        let copy = match self.plane.item {
            1 => Self::copy_bands::<16>,
            2 => Self::copy_bands::<8>,
            4 => Self::copy_bands::<4>,
            _ => Self::copy_bands::<2>,
        };
        // SAFETY: the caller vouches for `at`, `self.cpu` proves AVX2, and the count fits the item.
        unsafe { copy(self, at) }
    }

    /// # Safety
    ///
    /// As for [`Self::copy`], and `N` items fill a lane.
    #[target_feature(enable = "avx2")]
    unsafe fn copy_bands<const N: usize>(&self, mut at: Cursor) {
        let (cpu, Plane { mut rows, columns, .. }) = (self.cpu, self.plane);
        let stream = self.streams(at.dst);
        if rows.src < 0 {
            at = at.along(rows, rows.len - 1);
            rows = CopyAxis { src: -rows.src, dst: -rows.dst, ..rows };
        }

        // A band is two blocks wide. The last blocks along either axis may overlap earlier ones.
        let mut starts = super::blocks(columns.len, 2 * N);
        while let Some(left) = starts.next() {
            let right = starts.next().unwrap_or(left);
            let mut done = 0;
            for top in super::blocks(rows.len, N) {
                let corners = [left, right].map(|start| at.along(rows, top).along(columns, start));
                let mut blocks = [[cpu.zero(); N]; 2];
                for (block, corner) in blocks.iter_mut().zip(corners) {
                    // SAFETY: the block is in the plane, whose rows are adjacent in the source.
                    *block = unsafe { load_block::<N>(cpu, corner, columns) };
                }
                for row in 0..N {
                    for (block, corner) in blocks.iter().zip(corners) {
                        let to = corner.along(rows, row).dst;
                        if !stream {
                            // SAFETY: this is a row of the block, whose columns are adjacent.
                            unsafe { cpu.store(to, block[row]) };
                        } else if top + row >= done {
                            // SAFETY: this is a row of the block. By `streams` it is aligned and no
                            // columns overlap, and `done` skips rows that do, so nothing touches it
                            // again before the fence below.
                            unsafe { cpu.stream(to, block[row]) };
                        }
                    }
                    if !stream {
                        // The processor foresees neither the jump to a later row nor the next band.
                        let later_row = corners[1].along(rows, row + ROWS_AHEAD).dst;
                        cpu.prefetch(later_row.wrapping_add(2 * LANE - 1));
                        let next_band = corners[0].along(columns, 4 * N);
                        cpu.prefetch(next_band.along(columns, (top + row) % (4 * N)).src);
                    }
                }
                done = top + N;
            }
        }
        if stream {
            cpu.fence();
        }
    }
}

/// Returns the `N` rows of the block at `corner`, each `2 * N` columns wide.
///
/// # Safety
///
/// A lane is readable at each of `2 * N` steps along `columns` from `corner`.
#[inline(always)]
unsafe fn load_block<const N: usize>(cpu: Avx2, corner: Cursor, columns: CopyAxis) -> [Vector; N] {
    let mut block = [cpu.zero(); N];
    for (i, vector) in block.iter_mut().enumerate() {
        let (low, high) = (corner.along(columns, i), corner.along(columns, N + i));
        // SAFETY: both steps are below `2 * N`.
        *vector = unsafe { cpu.load_lanes(low.src, high.src) };
    }
    // Each round rotates the bits of an item's (vector, position) index by one, so these swap them.
    for _ in 0..N.ilog2() {
        let before = block;
        for i in 0..N / 2 {
            [block[2 * i], block[2 * i + 1]] = cpu.interleave::<N>(before[i], before[N / 2 + i]);
        }
    }
    block
}
