//! Room for a shape and its strides, inline for the usual ranks.

use alloc::boxed::Box;
use alloc::vec;

use crate::error::{Error, error};

/// The highest rank that is accepted. It is NumPy's limit too.
pub(crate) const MAX_RANK: usize = 64;
/// The highest rank that needs no allocation.
const INLINE_RANK: usize = 8;

/// A size and a stride for each axis. Nothing is known about their values.
#[derive(Clone)]
pub(crate) struct Axes {
    rank: usize,
    inline: [[i64; INLINE_RANK]; 2],
    /// The sizes and then the strides, above [`INLINE_RANK`].
    spilled: Option<Box<[i64]>>,
}

impl Axes {
    /// Makes `rank` axes, with all sizes and strides zero.
    #[inline]
    pub(crate) fn new(rank: usize) -> Result<Self, Error> {
        Self::check_rank(rank)?;
        let spilled = (rank > INLINE_RANK).then(|| spill(rank));
        Ok(Self { rank, inline: [[0; INLINE_RANK]; 2], spilled })
    }

    /// One axis of size zero.
    pub(crate) const fn empty() -> Self {
        Self { rank: 1, inline: [[0; INLINE_RANK], [1; INLINE_RANK]], spilled: None }
    }

    #[inline]
    pub(crate) fn check_rank(rank: usize) -> Result<(), Error> {
        if rank > MAX_RANK {
            return Err(error!(Rank, "expected at most {MAX_RANK} axes, got {rank}"));
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn rank(&self) -> usize {
        self.rank
    }

    /// The sizes and the strides.
    #[inline]
    pub(crate) fn parts(&self) -> (&[i64], &[i64]) {
        if self.rank <= INLINE_RANK {
            (&self.inline[0][..self.rank], &self.inline[1][..self.rank])
        } else {
            self.spilled.as_deref().unwrap_or_default().split_at(self.rank)
        }
    }

    #[inline]
    pub(crate) fn parts_mut(&mut self) -> (&mut [i64], &mut [i64]) {
        if self.rank <= INLINE_RANK {
            let [sizes, strides] = &mut self.inline;
            (&mut sizes[..self.rank], &mut strides[..self.rank])
        } else {
            self.spilled.as_deref_mut().unwrap_or_default().split_at_mut(self.rank)
        }
    }
}

#[cold]
fn spill(rank: usize) -> Box<[i64]> {
    vec![0; 2 * rank].into()
}
