//! The quick ways to a descriptor, against the general ones.

#![allow(clippy::indexing_slicing, clippy::unwrap_used)]

use alloc::format;
use alloc::string::String;

use fastrand::Rng;

use super::{Address, Descriptor};
use crate::ffi::DLDataTypeCode;
use crate::value::{DataType, Layout, samples};

impl Descriptor {
    /// All that it holds, to compare.
    pub(crate) fn summary(&self) -> String {
        let Self { first: Address { base, offset }, device, dtype, layout, stream, .. } = self;
        let flags =
            [self.padded, self.read_only, self.legacy, self.private_gaps, self.synchronized];
        format!("{base:?} {offset} {device} {dtype} {} {stream:?} {flags:?}", layout.summary())
    }
}

#[test]
fn every_whole_scalar_is_a_valid_dtype_of_whole_bytes() {
    let pairs = (0..=255).flat_map(|code| (0..=255).map(move |bits| (DLDataTypeCode(code), bits)));
    let dtypes = pairs.flat_map(|(code, bits)| [0, 1, 2].map(|n| DataType::new(code, bits, n)));
    assert!(DataType::F32.is_whole_scalar());
    for dtype in dtypes.filter(|dtype| dtype.is_whole_scalar()) {
        assert!(dtype.validate().is_ok() && matches!(dtype.whole_bytes(), Some(1..=32)), "{dtype}");
    }
}

#[test]
fn usual_gives_what_new_does() {
    let (mut rng, mut taken) = (Rng::with_seed(3), 0);
    for _ in 0..40_000 {
        let (shape, strides) = samples::axes(&mut rng, 1);
        let Ok(layout) = Layout::new(shape.len(), |k, _| (shape[k], strides[k])) else { continue };
        let (first, dtype) = (samples::address(&mut rng), samples::dtype(&mut rng));
        let device = samples::device(&mut rng);
        let Some(quick) = Descriptor::usual(first, device, dtype, layout.clone()) else { continue };
        let general = Descriptor::new(Address::at(first), device, dtype, layout);
        assert_eq!(general.ok().map(|general| general.summary()), Some(quick.summary()));
        taken += 1;
    }
    assert!(taken > 1_000, "only {taken} took the quick way");
}

#[test]
fn read_usual_gives_what_read_any_does() {
    let (mut rng, mut taken) = (Rng::with_seed(4), 0);
    for _ in 0..60_000 {
        let (mut shape, mut strides) = samples::axes(&mut rng, 1);
        let raw = samples::header(&mut rng, &mut shape, &mut strides);
        // SAFETY: each list is null or has `ndim` values, unless the rank is out of range.
        let Some(quick) = (unsafe { Descriptor::read_usual(&raw) }) else { continue };
        // SAFETY: likewise, and nothing writes through the result.
        let general = unsafe { Descriptor::read_any(&raw, rng.bool().then(|| rng.u64(..8))) };
        assert_eq!(general.ok().map(|general| general.summary()), Some(quick.summary()));
        taken += 1;
    }
    assert!(taken > 1_000, "only {taken} took the quick way");
}
