//! Fills each row of a slab with one item: a broadcast along the columns.

use super::{LANE, Simd, Vector, load};
use crate::gather::plan::{Cursor, Slab};
use crate::gather::reading;

/// The bytes in a vector.
const VECTOR: usize = 2 * LANE;

/// A row of this many single bytes is left to `memset`, which may have wider stores.
const MEMSET_FROM: usize = 512;

pub(in crate::gather) struct Repeat {
    cpu: Simd,
    /// A row has at least a lane of bytes.
    slab: Slab,
}

impl Repeat {
    #[inline]
    pub(super) fn new(cpu: Simd, &slab: &Slab) -> Option<Self> {
        let Slab { item, columns, .. } = slab;
        let fits = matches!(item, 1 | 2 | 4 | 8 | 16)
            && columns.src == 0
            && columns.len * item >= LANE
            && (item > 1 || columns.len < MEMSET_FROM);
        fits.then_some(Self { cpu, slab })
    }

    /// # Safety
    ///
    /// `at` is valid for the slab given to [`Self::new`].
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
    pub(super) unsafe fn copy(&self, at: Cursor) {
        let &Self { cpu, slab: Slab { item, layers, rows, columns } } = self;
        let bytes = columns.len * item;
        for layer in 0..layers.len {
            for row in 0..rows.len {
                let Cursor { src, dst } = at.along(layers, layer).along(rows, row);
                // SAFETY: this is the row's item.
                let items = unsafe { self.spread(src) };
                if bytes < VECTOR {
                    // SAFETY: these are the row's first and last lanes.
                    unsafe { cpu.store_lanes(dst, dst.wrapping_add(bytes - LANE), items) };
                    continue;
                }
                // Every store starts at an item. Those in the middle are aligned, if the items are.
                let mut next = VECTOR - (dst.addr() & (VECTOR - item));
                // SAFETY: this is the row's first vector.
                unsafe { cpu.store(dst, items) };
                while next < bytes - VECTOR {
                    // SAFETY: this one ends within the row.
                    unsafe { cpu.store(dst.wrapping_add(next), items) };
                    next += VECTOR;
                }
                // SAFETY: this is its last.
                unsafe { cpu.store(dst.wrapping_add(bytes - VECTOR), items) };
            }
        }
    }

    /// A vector full of one item.
    ///
    /// # Safety
    ///
    /// `src` is an item of the slab.
    #[inline(always)]
    unsafe fn spread(&self, src: *const u8) -> Vector {
        macro_rules! spread {
            ($word:ty) => {{
                let item = reading(src, size_of::<$word>()).cast::<$word>();
                // SAFETY: the item has the word's size.
                let word = unsafe { item.read_unaligned() };
                self.cpu.splat(u64::from(word) * (u64::MAX / u64::from(<$word>::MAX)))
            }};
        }
        match self.slab.item {
            1 => spread!(u8),
            2 => spread!(u16),
            4 => spread!(u32),
            8 => spread!(u64),
            // SAFETY: the item is a lane.
            _ => unsafe { load(self.cpu, src, src) },
        }
    }
}
