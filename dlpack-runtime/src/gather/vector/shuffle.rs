//! Rearranges pixels of a few channels by a table: channels first or last, reversed, repeated or
//! dropped, and lines that are mirrored or have a small step.
//!
//! A *group* is the fewest pixels that fill whole lanes of the destination. The table tells which
//! byte of which source lane each byte of a destination lane takes.

use super::{LANE, LARGE, Simd, load};
use crate::gather::plan::{CopyAxis, CopyPlan, Cursor, Slab};

/// The most lanes in a group, on either side. The work grows with their product.
const MAX_LANES: usize = 4;

/// Fewer items than this do not pay for the table. The tests take a lower bound, to try more layouts.
const MIN_ITEMS: usize = if cfg!(test) { 256 } else { 1024 };

/// How many bytes ahead the source is prefetched.
const AHEAD: usize = 4096;

/// The index that picks no byte.
const NONE: u8 = 128;

/// A slab's axes as those of an image whose groups fit in vectors.
pub(super) struct Roles {
    lines: [CopyAxis; 2],
    /// At least two groups long.
    pixels: CopyAxis,
    group: Group,
    src: Side,
    dst: Side,
}

pub(in crate::gather) struct Shuffle {
    cpu: Simd,
    lines: [CopyAxis; 2],
    pixels: CopyAxis,
    pixels_in_group: usize,
    /// The offset of the source that is read a little later, if it is to be prefetched.
    pub(super) ahead: Option<isize>,
    src: Lanes,
    dst: Lanes,
    /// Indexed by destination lane, then source lane.
    picks: [[[u8; LANE]; MAX_LANES]; MAX_LANES],
}

impl Shuffle {
    #[inline]
    pub(super) fn roles(plan: &CopyPlan<'_>) -> Option<Roles> {
        if plan.count < MIN_ITEMS || plan.slab.item >= LANE {
            return None;
        }
        let (Slab { layers, rows, columns, .. }, none) = (plan.slab, CopyAxis::ONE);
        Roles::new(plan, [none, layers], rows, columns)
            .or_else(|| Roles::new(plan, [none, layers], columns, rows))
            .or_else(|| Roles::new(plan, [layers, rows], columns, none))
    }

    pub(super) fn new(cpu: Simd, plan: &CopyPlan<'_>, roles: &Roles) -> Self {
        let &Roles { lines, pixels, group, ref src, ref dst } = roles;
        let mut picks = [[[NONE; LANE]; MAX_LANES]; MAX_LANES];
        for channel in 0..group.channels {
            for pixel in 0..group.pixels {
                let (from, to) = (src.position(pixel, channel), dst.position(pixel, channel));
                for byte in 0..group.item {
                    let (from_lane, from) = src.lane_of(from + byte, channel);
                    let (to_lane, to) = dst.lane_of(to + byte, channel);
                    picks[to_lane][from_lane][to] = from as u8;
                }
            }
        }
        let (src, dst) = (src.lanes(), dst.lanes());
        // What is read later lies further along a long line, and otherwise in a later line.
        let line = pixels.len * pixels.src.unsigned_abs();
        let ahead = (plan.span >= LARGE).then(|| match line / 2 > AHEAD {
            true => AHEAD as isize * pixels.src.signum(),
            false => lines[1].src.wrapping_mul(AHEAD.div_ceil(line.max(1)) as isize),
        });
        Self { cpu, lines, pixels, pixels_in_group: group.pixels, ahead, src, dst, picks }
    }

    /// # Safety
    ///
    /// `at` is valid for the slab whose roles were given to [`Self::new`].
    pub(super) unsafe fn copy(&self, at: Cursor) {
        let copy = match self.src.count {
            1 => self.kernel::<1>(),
            2 => self.kernel::<2>(),
            3 => self.kernel::<3>(),
            _ => self.kernel::<MAX_LANES>(),
        };
        // SAFETY: the caller vouches for `at`, `self.cpu` proves the instructions, and the counts are the group's.
        unsafe { copy(self, at) }
    }

    fn kernel<const FROM: usize>(&self) -> unsafe fn(&Self, Cursor) {
        match self.dst.count {
            1 => Self::copy_lanes::<FROM, 1>,
            2 => Self::copy_lanes::<FROM, 2>,
            3 => Self::copy_lanes::<FROM, 3>,
            _ => Self::copy_lanes::<FROM, MAX_LANES>,
        }
    }

    /// # Safety
    ///
    /// As for [`Self::copy`], and a group has `FROM` lanes in the source and `TO` in the destination.
    #[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2"))]
    #[expect(clippy::needless_range_loop, reason = "iterators would be compiled for each count")]
    unsafe fn copy_lanes<const FROM: usize, const TO: usize>(&self, at: Cursor) {
        let &Self { cpu, lines: [outer, inner], pixels, pixels_in_group, ahead, src, dst, .. } =
            self;
        let mut picks = [[cpu.zero(); FROM]; TO];
        for to in 0..TO {
            for from in 0..FROM {
                let table = self.picks[to][from].as_ptr();
                // SAFETY: a table has 16 bytes.
                picks[to][from] = unsafe { cpu.load_lanes(table, table) };
            }
        }

        // A vector holds two groups. The last pair steps back to end with the line.
        let pair = 2 * pixels_in_group;
        // In a planar destination, each lane of the second group follows that of the first.
        let is_planar = pixels.dst * pixels_in_group as isize == LANE as isize;
        for i in 0..outer.len {
            for j in 0..inner.len {
                let (mut low, mut left) = (at.along(outer, i).along(inner, j), pixels.len);
                let last = low.along(pixels, pixels.len - pair);
                loop {
                    let high = low.along(pixels, pixels_in_group);
                    if let Some(ahead) = ahead {
                        for from in 0..FROM {
                            let group = if from % 2 == 0 { low } else { high };
                            cpu.prefetch(
                                group.src.wrapping_offset(src.offsets[from]).wrapping_offset(ahead),
                            );
                        }
                    }
                    let mut outputs = [cpu.zero(); TO];
                    for from in 0..FROM {
                        let low = low.src.wrapping_offset(src.offsets[from]);
                        let high = high.src.wrapping_offset(src.offsets[from]);
                        // SAFETY: both groups are in the slab, and each lane lies in one of their runs,
                        // between two items. A run has gaps only if `Roles::new` found that they are
                        // not private, and then they are as readable as the items.
                        let input = unsafe { load(cpu, low, high) };
                        for to in 0..TO {
                            outputs[to] = cpu.pick(outputs[to], input, picks[to][from]);
                        }
                    }
                    for to in 0..TO {
                        let low = low.dst.wrapping_offset(dst.offsets[to]);
                        let high = high.dst.wrapping_offset(dst.offsets[to]);
                        if is_planar {
                            // SAFETY: these are the same two lanes as below.
                            unsafe { cpu.store(low, outputs[to]) };
                        } else {
                            // SAFETY: both groups are in the slab, and each lane lies in one of their
                            // runs, which in the destination hold only their items.
                            unsafe { cpu.store_lanes(low, high, outputs[to]) };
                        }
                    }
                    if left >= 2 * pair {
                        (low, left) = (low.along(pixels, pair), left - pair);
                    } else if left > pair {
                        (low, left) = (last, pair);
                    } else {
                        break;
                    }
                }
            }
        }
    }
}

impl Roles {
    #[inline]
    fn new(
        plan: &CopyPlan<'_>,
        lines: [CopyAxis; 2],
        pixels: CopyAxis,
        channels: CopyAxis,
    ) -> Option<Self> {
        let item = plan.slab.item;
        // A lane, divided by the largest power of two that goes into both it and an item.
        let in_group = LANE >> (item | LANE).trailing_zeros();
        let group = Group { item, pixels: in_group, channels: channels.len };
        if channels.len > MAX_LANES || pixels.len < 2 * group.pixels {
            return None;
        }
        let src = Side::new(group, pixels.src, channels.src, !plan.private_gaps)?;
        let dst = Side::new(group, pixels.dst, channels.dst, false)?;
        Some(Self { lines, pixels, group, src, dst })
    }
}

#[derive(Clone, Copy)]
struct Group {
    item: usize,
    pixels: usize,
    channels: usize,
}

/// The offset of each lane from the first item of its group.
#[derive(Clone, Copy)]
struct Lanes {
    count: usize,
    offsets: [isize; MAX_LANES],
}

/// How a group lies in the source or the destination: in one *run* of bytes, or one for each channel.
///
/// A run goes from its lowest item to its highest. Lanes cover it, and the last steps back to end with it.
struct Side {
    pixel_step: isize,
    /// The step to the next channel is one of these, and the other is zero.
    step_in_run: isize,
    step_to_run: isize,
    runs: usize,
    /// The bytes in a run: at least a lane.
    len: usize,
    /// The bytes of a run that lie below its first item.
    below: usize,
}

impl Side {
    fn new(group: Group, pixel_step: isize, channel_step: isize, gaps: bool) -> Option<Self> {
        let with_runs = |runs: usize, channels: usize, step_in_run: isize| {
            let mut axes = [(group.pixels, pixel_step), (channels, step_in_run)];
            if step_in_run.unsigned_abs() < pixel_step.unsigned_abs() {
                axes.swap(0, 1);
            }
            let (mut len, mut below) = (group.item, 0);
            for (count, step) in axes {
                if count > 1 && step.unsigned_abs() > len && !gaps {
                    return None;
                }
                let reach = (count - 1) * step.unsigned_abs();
                len += reach;
                below += if step < 0 { reach } else { 0 };
            }
            let step_to_run = channel_step - step_in_run;
            (len >= LANE && len.div_ceil(LANE) * runs <= MAX_LANES).then_some(Self {
                pixel_step,
                step_in_run,
                step_to_run,
                runs,
                len,
                below,
            })
        };
        with_runs(1, group.channels, channel_step).or_else(|| with_runs(group.channels, 1, 0))
    }

    /// Where an item starts in its run.
    #[inline]
    fn position(&self, pixel: usize, channel: usize) -> usize {
        let offset = pixel as isize * self.pixel_step + channel as isize * self.step_in_run;
        self.below.wrapping_add_signed(offset)
    }

    /// Where a lane starts in its run.
    #[inline]
    fn start(&self, lane: usize) -> usize {
        (lane * LANE).min(self.len - LANE)
    }

    /// The lane that holds a position of a channel's run, and the index there.
    #[inline]
    fn lane_of(&self, position: usize, channel: usize) -> (usize, usize) {
        let (run, lane) = (if self.runs == 1 { 0 } else { channel }, position / LANE);
        (run * self.len.div_ceil(LANE) + lane, position - self.start(lane))
    }

    fn lanes(&self) -> Lanes {
        let mut lanes = Lanes { count: 0, offsets: [0; MAX_LANES] };
        for run in 0..self.runs {
            for lane in 0..self.len.div_ceil(LANE) {
                let in_run = self.start(lane) as isize - self.below as isize;
                lanes.offsets[lanes.count] = run as isize * self.step_to_run + in_run;
                lanes.count += 1;
            }
        }
        lanes
    }
}
