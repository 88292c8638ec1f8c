//! The quick ways to a layout, against `Layout::new`.

#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use alloc::format;
use alloc::string::{String, ToString};

use fastrand::Rng;

use super::{INLINE_RANK, Layout};
use crate::value::samples;

impl Layout {
    /// All that it holds, to compare.
    pub(crate) fn summary(&self) -> String {
        let counts = [self.count(), self.below(), self.span()];
        let flags = [self.is_row_major(), self.may_overlap(), self.has_gaps()];
        format!("{:?} {:?} {counts:?} {flags:?}", self.shape(), self.strides())
    }
}

#[test]
fn usual_gives_what_new_does_for_exactly_the_usual_layouts() {
    let (mut rng, mut taken) = (Rng::with_seed(1), 0);
    for _ in 0..20_000 {
        let (shape, strides) = samples::axes(&mut rng, 1);
        let axis = |k: usize, _| (shape[k], strides[k]);
        let is_usual = |l: &Layout| l.is_row_major() && l.count() != 0 && l.rank() <= INLINE_RANK;
        let general = Layout::new(shape.len(), axis).ok().filter(is_usual).map(|l| l.summary());
        let quick = Layout::usual(shape.len(), axis).map(|l| l.summary());
        assert_eq!(quick, general, "{shape:?} {strides:?}");
        taken += usize::from(quick.is_some());
    }
    assert!((2_000..18_000).contains(&taken), "{taken} took the quick way");
}

#[test]
fn row_major_gives_what_new_does() {
    let (mut rng, mut accepted) = (Rng::with_seed(2), 0);
    for _ in 0..20_000 {
        let (shape, _) = samples::axes(&mut rng, 1);
        let [quick, general] =
            [Layout::row_major(&shape), Layout::new(shape.len(), |k, packed| (shape[k], packed))];
        // Of several faults, the two may meet different ones first.
        let has_one_fault = shape.iter().filter(|size| !(0..=3).contains(*size)).count() <= 1;
        let outcome = |result: Result<Layout, crate::Error>| match result {
            Ok(layout) => Ok(layout.summary()),
            Err(error) => Err((error.kind(), has_one_fault.then(|| error.to_string()))),
        };
        accepted += usize::from(quick.is_ok());
        assert_eq!(outcome(quick), outcome(general), "{shape:?}");
    }
    assert!((2_000..18_000).contains(&accepted), "{accepted} were accepted");
}
