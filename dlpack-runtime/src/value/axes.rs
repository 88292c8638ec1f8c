//! Room for a shape and its strides, inline for the usual ranks.

use alloc::boxed::Box;
use alloc::vec;
use core::mem::MaybeUninit;
use core::{fmt, slice};

use crate::error::{Error, Remedy, error, out_of_line};

/// The highest rank that is accepted. It is NumPy's limit too.
pub(crate) const MAX_RANK: usize = 64;
/// The highest rank that needs no allocation.
pub(super) const INLINE_RANK: usize = 8;

/// The sizes and the strides. If the rank is at most [`INLINE_RANK`], that many of each are initialised.
type Inline = [[MaybeUninit<i64>; INLINE_RANK]; 2];

const UNUSED: Inline = [[MaybeUninit::uninit(); INLINE_RANK]; 2];

/// A size and a stride for each axis. Nothing is known about their values.
pub(crate) struct Axes {
    rank: usize,
    inline: Inline,
    /// The sizes and then the strides, above [`INLINE_RANK`].
    spilled: Option<Box<[i64]>>,
}

impl Axes {
    /// Makes `rank` axes, with all sizes and strides zero.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn new(rank: usize) -> Result<Self, Error> {
        let spilled =
            if rank > INLINE_RANK { Some(out_of_line(move || spill(rank))?) } else { None };
        Ok(Self { rank, inline: [[MaybeUninit::new(0); INLINE_RANK]; 2], spilled })
    }

    /// Makes `rank` axes, if they fit inline and `axis` gives the size and the stride of each. It is
    /// called from the last to the first.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn inline(
        rank: usize,
        mut axis: impl FnMut(usize) -> Option<(i64, i64)>,
    ) -> Option<Self> {
        let mut inline = UNUSED;
        // Constant indices let the optimiser keep the axes in registers.
        macro_rules! unrolled {
            ($($k:literal)*) => {$(
                if $k < rank {
                    let (size, stride) = axis($k)?;
                    (inline[0][$k], inline[1][$k]) = (MaybeUninit::new(size), MaybeUninit::new(stride));
                }
            )*};
        }
        if rank > 4 {
            if rank > INLINE_RANK {
                return None;
            }
            unrolled!(7 6 5 4);
        }
        unrolled!(3 2 1 0);
        Some(Self { rank, inline, spilled: None })
    }

    /// Refuses a rank past the limit.
    pub(crate) fn check_rank(rank: usize) -> Result<(), Error> {
        if rank > MAX_RANK {
            return Err(error!(Rank, "expected at most {MAX_RANK} axes, got {rank}"));
        }
        Ok(())
    }

    /// One axis of size zero.
    pub(crate) const fn empty() -> Self {
        let mut inline = UNUSED;
        (inline[0][0], inline[1][0]) = (MaybeUninit::new(0), MaybeUninit::new(1));
        Self { rank: 1, inline, spilled: None }
    }

    #[inline]
    pub(crate) fn rank(&self) -> usize {
        self.rank
    }

    /// The sizes and the strides.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn parts(&self) -> (&[i64], &[i64]) {
        // SAFETY: every constructor initialises `rank` inline axes.
        unsafe { split(self.rank, &self.inline, self.spilled.as_deref()) }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn parts_mut(&mut self) -> (&mut [i64], &mut [i64]) {
        let rank = self.rank;
        if rank > INLINE_RANK {
            return self
                .spilled
                .as_deref_mut()
                .unwrap_or_default()
                .split_at_mut_checked(rank)
                .unwrap_or_default();
        }
        let [sizes, strides] = &mut self.inline;
        // SAFETY: every constructor initialises `rank` inline axes.
        let sizes = unsafe { slice::from_raw_parts_mut(sizes.as_mut_ptr().cast(), rank) };
        // SAFETY: likewise.
        (sizes, unsafe { slice::from_raw_parts_mut(strides.as_mut_ptr().cast(), rank) })
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn snapshot(&self) -> Snapshot<'_> {
        Snapshot { rank: self.rank, inline: self.inline, spilled: self.spilled.as_deref() }
    }
}

impl Clone for Axes {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        let spilled =
            self.spilled.as_deref().map(|spilled| out_of_line(move || Box::from(spilled)));
        Self { rank: self.rank, inline: self.inline, spilled }
    }
}

/// A copy of some axes, which lets an error about them be built [`out_of_line`].
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    rank: usize,
    inline: Inline,
    spilled: Option<&'a [i64]>,
}

impl Snapshot<'_> {
    /// The sizes and the strides.
    pub(crate) fn parts(&self) -> (&[i64], &[i64]) {
        // SAFETY: these are the fields of an `Axes`.
        unsafe { split(self.rank, &self.inline, self.spilled) }
    }

    /// Refuses these axes as a layout.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn error<'r>(self, expected: &str, remedy: impl Into<Remedy<'r>>) -> Error {
        error!(Layout, remedy = remedy.into(), "expected {expected}, got {self}")
    }
}

impl fmt::Display for Snapshot<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (shape, strides) = self.parts();
        write!(f, "shape {shape:?} with strides {strides:?}")
    }
}

/// # Safety
///
/// If `rank` is at most [`INLINE_RANK`], that many inline sizes and strides are initialised.
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn split<'a>(
    rank: usize,
    inline: &'a Inline,
    spilled: Option<&'a [i64]>,
) -> (&'a [i64], &'a [i64]) {
    if rank > INLINE_RANK {
        return spilled.unwrap_or_default().split_at_checked(rank).unwrap_or_default();
    }
    // SAFETY: the caller vouches for `rank` values.
    let sizes = unsafe { slice::from_raw_parts(inline[0].as_ptr().cast(), rank) };
    // SAFETY: likewise.
    (sizes, unsafe { slice::from_raw_parts(inline[1].as_ptr().cast(), rank) })
}

fn spill(rank: usize) -> Result<Box<[i64]>, Error> {
    Axes::check_rank(rank)?;
    Ok(vec![0; 2 * rank].into())
}
