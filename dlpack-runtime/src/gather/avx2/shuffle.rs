//! Rearranges pixels of a few channels by a table: channels first or last, reversed or repeated,
//! and mirrored lines.
//!
//! A *group* is the fewest pixels that fill whole lanes on both sides. The table tells which byte
//! of which source lane each byte of a destination lane takes.

use super::LANE;
use super::ops::Avx2;
use crate::gather::plan::{CopyAxis, Cursor, Plane};

/// The most lanes in a group. The work grows with its square.
const MAX_LANES: usize = 4;

/// The index that picks no byte.
const NONE: u8 = 128;

pub(in crate::gather) struct Shuffle {
    cpu: Avx2,
    lines: CopyAxis,
    /// At least two groups long.
    pixels: CopyAxis,
    group: Group,
    /// The offset of each lane from the first item of its group.
    src: [isize; MAX_LANES],
    dst: [isize; MAX_LANES],
    /// Indexed by destination lane, then source lane.
    picks: [[[u8; LANE]; MAX_LANES]; MAX_LANES],
}

impl Shuffle {
    pub(super) fn new(cpu: Avx2, plane: &Plane) -> Option<Self> {
        let &Plane { item, rows, columns } = plane;
        Self::with_roles(cpu, item, CopyAxis::ONE, rows, columns)
            .or_else(|| Self::with_roles(cpu, item, CopyAxis::ONE, columns, rows))
            .or_else(|| Self::with_roles(cpu, item, rows, columns, CopyAxis::ONE))
    }

    fn with_roles(
        cpu: Avx2,
        item: usize,
        lines: CopyAxis,
        pixels: CopyAxis,
        channels: CopyAxis,
    ) -> Option<Self> {
        let group =
            Group::new(item, channels.len).filter(|group| pixels.len >= 2 * group.pixels)?;
        let src = Side::new(group, pixels.src, channels.src)?;
        let dst = Side::new(group, pixels.dst, channels.dst)?;

        let mut picks = [[[NONE; LANE]; MAX_LANES]; MAX_LANES];
        for channel in 0..group.channels {
            for pixel in 0..group.pixels {
                let (from, to) = (src.position(pixel, channel), dst.position(pixel, channel));
                for (from, to) in (from..from + item).zip(to..) {
                    picks[to / LANE][from / LANE][to % LANE] = (from % LANE) as u8;
                }
            }
        }
        let (src, dst) = (src.lane_offsets(), dst.lane_offsets());
        Some(Self { cpu, lines, pixels, group, src, dst, picks })
    }

    /// # Safety
    ///
    /// `at` is valid for the plane given to [`Self::new`].
    pub(super) unsafe fn copy(&self, at: Cursor) {
        let copy = match self.group.lanes {
            1 => Self::copy_lanes::<1>,
            2 => Self::copy_lanes::<2>,
            3 => Self::copy_lanes::<3>,
            _ => Self::copy_lanes::<MAX_LANES>,
        };
        // SAFETY: the caller vouches for `at`, `self.cpu` proves AVX2, and the count is the group's.
        unsafe { copy(self, at) }
    }

    /// # Safety
    ///
    /// As for [`Self::copy`], and a group has `N` lanes.
    #[target_feature(enable = "avx2")]
    unsafe fn copy_lanes<const N: usize>(&self, at: Cursor) {
        let &Self { cpu, lines, pixels, group, src, dst, .. } = self;
        let mut picks = [[cpu.zero(); N]; N];
        for (vectors, tables) in picks.iter_mut().zip(&self.picks) {
            for (vector, table) in vectors.iter_mut().zip(tables) {
                // SAFETY: a table has 16 bytes.
                *vector = unsafe { cpu.load_lanes(table.as_ptr(), table.as_ptr()) };
            }
        }

        // A register holds two groups. The last pair may overlap the one before it.
        let pair = 2 * group.pixels;
        for line in 0..lines.len {
            for first in super::blocks(pixels.len, pair) {
                let low = at.along(lines, line).along(pixels, first);
                let high = low.along(pixels, group.pixels);
                let mut inputs = [cpu.zero(); N];
                for (input, offset) in inputs.iter_mut().zip(src) {
                    let (low, high) =
                        (low.src.wrapping_offset(offset), high.src.wrapping_offset(offset));
                    // SAFETY: both groups are in the plane, and their lanes hold only their items.
                    *input = unsafe { cpu.load_lanes(low, high) };
                }
                for (picks, offset) in picks.iter().zip(dst) {
                    let mut output = cpu.zero();
                    for (&input, &picks) in inputs.iter().zip(picks) {
                        output = cpu.pick(output, input, picks);
                    }
                    let (low, high) =
                        (low.dst.wrapping_offset(offset), high.dst.wrapping_offset(offset));
                    // SAFETY: both groups are in the plane, and their lanes hold only their items.
                    unsafe { cpu.store_lanes(low, high, output) };
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Group {
    item: usize,
    channels: usize,
    pixels: usize,
    lanes: usize,
}

impl Group {
    fn new(item: usize, channels: usize) -> Option<Self> {
        // The largest power of two that divides both an item and a lane.
        let shift = (item | LANE).trailing_zeros();
        let (pixels, lanes) = (LANE >> shift, (item >> shift) * channels);
        (lanes <= MAX_LANES).then_some(Self { item, channels, pixels, lanes })
    }
}

/// How a group lies in the source or the destination: in runs of whole lanes, without gaps.
struct Side {
    group: Group,
    pixel_step: isize,
    channel_step: isize,
    /// Each channel is a run of its own. Otherwise the group is one run, pixel after pixel.
    planar: bool,
}

impl Side {
    fn new(group: Group, pixel_step: isize, channel_step: isize) -> Option<Self> {
        let planar = pixel_step.unsigned_abs() == group.item;
        let packed = channel_step.unsigned_abs() == group.item
            && pixel_step.unsigned_abs() == group.item * group.channels;
        (planar || packed).then_some(Self { group, pixel_step, channel_step, planar })
    }

    /// Where an item starts, with the group's lanes laid end to end.
    fn position(&self, pixel: usize, channel: usize) -> usize {
        let Group { item, channels, pixels, .. } = self.group;
        let by_address = |i, len: usize, step| if step < 0 { len - 1 - i } else { i };
        let pixel = by_address(pixel, pixels, self.pixel_step);
        if self.planar {
            (channel * pixels + pixel) * item
        } else {
            (pixel * channels + by_address(channel, channels, self.channel_step)) * item
        }
    }

    fn lane_offsets(&self) -> [isize; MAX_LANES] {
        let Group { channels, lanes, .. } = self.group;
        let mut offsets = [0; MAX_LANES];
        for (lane, offset) in offsets[..lanes].iter_mut().enumerate() {
            // Any item of the lane's run locates it: take a channel of the first pixel.
            let channel = if self.planar { lane * channels / lanes } else { 0 };
            let from_item = (lane * LANE) as isize - self.position(0, channel) as isize;
            *offset = channel as isize * self.channel_step + from_item;
        }
        offsets
    }
}
