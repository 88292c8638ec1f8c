//! Casts a tensor of any layout. Long runs of packed elements are converted where they lie. Others are
//! first gathered, a block at a time.

use alloc::vec::Vec;
use core::slice;

use super::Cast;
use crate::error::{Error, error};
use crate::gather::gather;

/// The bytes in a block: enough rows for a transpose to use whole cache lines, yet few enough to stay
/// in the cache until they are converted.
const BLOCK: usize = 256 << 10;

/// A run of fewer elements does not pay for a call of its own.
const LONG_RUN: usize = 64;

impl Cast {
    /// Converts the elements of a strided tensor into `dst`, in row-major order. On success it has
    /// written them all. `shape` is as it was afterwards.
    ///
    /// # Safety
    ///
    /// As for [`gather`], with elements of the first dtype at `src`, and room for as many of the second
    /// at `dst`. Nothing writes to the source meanwhile.
    pub(crate) unsafe fn run(
        self,
        src: *const u8,
        shape: &mut [i64],
        strides: &[i64],
        dst: *mut u8,
    ) -> Result<(), Error> {
        let (mut outer, mut run) = (shape.len(), 1);
        while outer > 0 && (shape[outer - 1] == 1 || strides[outer - 1] == run as i64) {
            outer -= 1;
            run *= shape[outer] as usize;
        }
        let count = shape.iter().product::<i64>() as usize;
        let mut block = Vec::new();
        if outer != 0 && run < LONG_RUN {
            let bytes = count.saturating_mul(self.source_size()).min(BLOCK);
            block.try_reserve_exact(bytes).map_err(|_| {
                error!(OutOfMemory, "cannot allocate {bytes} bytes for a cast to work in")
            })?;
        }
        // SAFETY: the caller's promise is the same. `run` is the count of the last, packed axes.
        unsafe { Walk { cast: self, run, block }.part(src, shape, strides, count, dst) }
    }
}

struct Walk {
    cast: Cast,
    /// The elements of the last axes, which are packed.
    run: usize,
    /// Its spare capacity is the block. It has none if the runs are converted where they lie.
    block: Vec<u8>,
}

impl Walk {
    /// Converts the `count` elements of the tensor's last axes, from one index of the others.
    ///
    /// # Safety
    ///
    /// As for [`Cast::run`].
    unsafe fn part(
        &mut self,
        src: *const u8,
        shape: &mut [i64],
        strides: &[i64],
        count: usize,
        dst: *mut u8,
    ) -> Result<(), Error> {
        let (from, to) = (self.cast.source_size(), self.cast.target_size());
        if count == self.run {
            // SAFETY: these axes are packed, so their elements are all the bytes of this range.
            let source = unsafe { slice::from_raw_parts(src, count * from) };
            // SAFETY: the caller vouches that `dst` has room for them.
            return unsafe { self.cast.convert(source, dst) };
        }
        let (rows, step) = (shape[0] as usize, (strides[0] as isize).wrapping_mul(from as isize));
        let per_row = count / rows;
        let rows_per_block = self.block.capacity() / from / per_row;
        for row in (0..rows).step_by(rows_per_block.max(1)) {
            let src = src.wrapping_offset(step.wrapping_mul(row as isize));
            let dst = dst.wrapping_add(row * per_row * to);
            if rows_per_block == 0 {
                // SAFETY: a row is a part of the caller's tensor, and `dst` is its place.
                unsafe { self.part(src, &mut shape[1..], &strides[1..], per_row, dst) }?;
                continue;
            }
            let (taken, block) = (rows_per_block.min(rows - row), self.block.as_mut_ptr());
            shape[0] = taken as i64;
            // SAFETY: these rows are a part of the caller's tensor, and the block has room for them.
            unsafe { gather(src, shape, strides, from, block) };
            shape[0] = rows as i64;
            // SAFETY: `gather` has initialised that much of the block.
            let source = unsafe { slice::from_raw_parts(block, taken * per_row * from) };
            // SAFETY: `dst` is the place of these rows.
            unsafe { self.cast.convert(source, dst) }?;
        }
        Ok(())
    }
}
