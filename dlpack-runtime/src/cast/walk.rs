//! Casts a tensor of any layout. Long runs of packed elements are converted where they lie. Others are
//! first gathered into a small block, a tile at a time.

use alloc::vec::Vec;
use core::slice;

use super::Cast;
use crate::error::{Error, error};
use crate::gather::{Elements, gather};
use crate::value::MAX_RANK;

/// The fewest and the most bytes in a block, which stays in the cache until it is converted.
const BLOCK: (usize, usize) = (16 << 10, 256 << 10);

/// Within those bounds, a result is this many times its block. If the two were alike in size, freeing
/// both would make glibc return their pages to the system, and each cast would fault them in again.
const RESULT_TO_BLOCK: usize = 8;

/// The fewest and the most bytes that a tile takes along the axis that is densest in the source. A
/// transpose then reads whole cache lines, however long its rows are.
const DEPTH: (usize, usize) = (64, 256);

/// Within those bounds, the depth leaves room for rows of this many elements.
const WIDTH: usize = 512;

/// A run of fewer elements does not pay for a call of its own.
const LONG_RUN: usize = 64;

impl Cast {
    /// Converts the elements into `dst`, in row-major order. On success it has written them all.
    ///
    /// # Safety
    ///
    /// As for [`gather`], with elements of the first dtype, and room for as many of the second at `dst`.
    pub(crate) unsafe fn run(self, source: &Elements<'_>, dst: *mut u8) -> Result<(), Error> {
        let result = source.shape.iter().product::<i64>() as usize * self.target_size();
        let block = (result / RESULT_TO_BLOCK).clamp(BLOCK.0, BLOCK.1);
        let depth = (block / WIDTH).clamp(DEPTH.0, DEPTH.1);
        // SAFETY: the caller's promise is the same, and the least block holds a tile's depth.
        unsafe { self.run_in_blocks(source, dst, block / source.item, depth / source.item) }
    }

    /// # Safety
    ///
    /// As for [`run`](Self::run). `room` and `depth` count elements, and `1 <= depth <= room`.
    pub(super) unsafe fn run_in_blocks(
        self,
        source: &Elements<'_>,
        dst: *mut u8,
        room: usize,
        depth: usize,
    ) -> Result<(), Error> {
        let Elements { shape, strides, .. } = *source;
        let (mut outer, mut run) = (shape.len(), 1);
        while outer > 0 && (shape[outer - 1] == 1 || strides[outer - 1] == run as i64) {
            outer -= 1;
            run *= shape[outer] as usize;
        }
        if outer == 0 || run >= LONG_RUN {
            let runs = Elements { shape: &shape[..outer], strides: &strides[..outer], ..*source };
            // SAFETY: the axes that are left out are packed, and hold `run` elements.
            return unsafe { self.convert_runs(&runs, run, dst) }.map(drop);
        }

        let tiling = Tiling::new(source, room, depth);
        let (mut block, bytes) = (Vec::<u8>::new(), tiling.count * source.item);
        block.try_reserve_exact(bytes).map_err(|_| {
            error!(OutOfMemory, "cannot allocate {bytes} bytes for a cast to work in")
        })?;
        let mut tile = [0; MAX_RANK];
        let tile = &mut tile[..shape.len()];
        tile.copy_from_slice(shape);
        let mut walk = Walk { cast: self, source, tiling, tile, block: block.as_mut_ptr() };
        // SAFETY: the caller vouches for the whole tensor, and the block has room for any tile.
        unsafe { walk.part(0, source.first, dst) }
    }

    /// Converts the `run` packed elements that start at each element of `runs`. Returns the end of
    /// what it wrote.
    ///
    /// # Safety
    ///
    /// Those elements are readable, and `dst` has room for them.
    unsafe fn convert_runs(
        self,
        runs: &Elements<'_>,
        run: usize,
        mut dst: *mut u8,
    ) -> Result<*mut u8, Error> {
        let ([len, shape @ ..], [stride, strides @ ..]) = (runs.shape, runs.strides) else {
            // SAFETY: with no axes left, `first` starts a run.
            let source = unsafe { slice::from_raw_parts(runs.first, run * runs.item) };
            // SAFETY: the caller vouches that `dst` has room for it.
            unsafe { self.convert(source, dst) }?;
            return Ok(dst.wrapping_add(run * self.target_size()));
        };
        for index in 0..*len {
            let first = runs.first.wrapping_offset((index * stride) as isize * runs.item as isize);
            // SAFETY: the index is on the axis, so these are the next of the caller's runs.
            dst = unsafe {
                self.convert_runs(&Elements { first, shape, strides, ..*runs }, run, dst)
            }?;
        }
        Ok(dst)
    }
}

/// The shape of a tile. It has all of each axis after `cut`, and one index of each before it, except
/// for `dense`.
struct Tiling {
    cut: usize,
    /// The tile's size along `cut`.
    width: usize,
    /// The axis that is densest in the source, if it comes before `cut`, and the tile's size along it.
    dense: Option<(usize, usize)>,
    /// The elements in a whole tile.
    count: usize,
}

impl Tiling {
    /// The largest tile of at most `room` elements, for a tensor with an axis longer than 1.
    fn new(&Elements { shape, strides, .. }: &Elements<'_>, room: usize, depth: usize) -> Self {
        let moving = (0..shape.len()).filter(|&axis| shape[axis] > 1 && strides[axis] != 0);
        let densest = moving.min_by_key(|&axis| strides[axis].unsigned_abs());
        let (mut cut, mut inner) = (shape.len() - 1, 1);
        loop {
            let dense = densest.filter(|&axis| axis < cut);
            let dense = dense.map(|axis| (axis, depth.min(shape[axis] as usize)));
            let others = inner * dense.map_or(1, |(_, depth)| depth);
            let mut width = (room / others).min(shape[cut] as usize);
            if densest == Some(cut) && (depth..shape[cut] as usize).contains(&width) {
                // The next tile then reads few of the same cache lines.
                width -= width % depth;
            }
            if cut == 0 || width < shape[cut] as usize {
                return Self { cut, width, dense, count: width * others };
            }
            (cut, inner) = (cut - 1, inner * width);
        }
    }

    /// The tile's size along an axis up to `cut`.
    fn size(&self, axis: usize) -> usize {
        match self.dense {
            Some((dense, depth)) if axis == dense => depth,
            _ if axis == self.cut => self.width,
            _ => 1,
        }
    }
}

struct Walk<'a> {
    cast: Cast,
    source: &'a Elements<'a>,
    tiling: Tiling,
    /// The shape of the present tile, which is smaller at the end of an axis.
    tile: &'a mut [i64],
    /// It has room for a whole tile.
    block: *mut u8,
}

impl Walk<'_> {
    /// Converts every tile that shares the present one's place on the axes before `axis`.
    ///
    /// # Safety
    ///
    /// As for [`Cast::run`], where `src` is the first element of those tiles, and `dst` is its place.
    unsafe fn part(&mut self, axis: usize, src: *const u8, dst: *mut u8) -> Result<(), Error> {
        if axis > self.tiling.cut {
            // SAFETY: every axis has its place, so this is one tile of the caller's tensor.
            return unsafe { self.convert_tile(src, dst) };
        }
        let (len, size) = (self.source.shape[axis] as usize, self.tiling.size(axis));
        let (stride, item) = (self.source.strides[axis], self.source.item as isize);
        let pitch = self.pitch(axis);
        for start in (0..len).step_by(size) {
            self.tile[axis] = size.min(len - start) as i64;
            let src = src.wrapping_offset((start as i64 * stride) as isize * item);
            // SAFETY: the tile ends within this axis, and both pointers have moved to its start.
            unsafe { self.part(axis + 1, src, dst.wrapping_add(start * pitch)) }?;
        }
        Ok(())
    }

    /// # Safety
    ///
    /// `first` is the first element of the present tile, and `dst` is its place.
    unsafe fn convert_tile(&self, first: *const u8, dst: *mut u8) -> Result<(), Error> {
        // SAFETY: the tile is a part of the tensor, and the block has room for it.
        unsafe { gather(&Elements { first, shape: self.tile, ..*self.source }, self.block) };
        // Each index of the dense axis is one run of the destination.
        let bytes =
            self.tile[self.tiling.cut..].iter().product::<i64>() as usize * self.source.item;
        let dense = self.tiling.dense.map(|(axis, _)| (self.tile[axis] as usize, self.pitch(axis)));
        let (runs, pitch) = dense.unwrap_or((1, 0));
        for run in 0..runs {
            // SAFETY: `gather` has initialised `runs` times that many bytes of the block.
            let source =
                unsafe { slice::from_raw_parts(self.block.wrapping_add(run * bytes), bytes) };
            // SAFETY: this is the run's place in the destination.
            unsafe { self.cast.convert(source, dst.wrapping_add(run * pitch)) }?;
        }
        Ok(())
    }

    /// The bytes of one step along an axis of the destination.
    fn pitch(&self, axis: usize) -> usize {
        self.source.shape[axis + 1..].iter().product::<i64>() as usize * self.cast.target_size()
    }
}
