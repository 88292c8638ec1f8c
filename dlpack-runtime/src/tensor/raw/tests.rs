//! The quick way from a raw pointer, against the general one.

use core::cell::Cell;
use core::ptr;

use fastrand::Rng;

use super::{DLManagedTensorVersioned, DLPackVersion, ManagedTensor};
use crate::value::samples::{self, one_of};

std::thread_local!(static DELETED: Cell<usize> = const { Cell::new(0) });

extern "C" fn count(_: *mut DLManagedTensorVersioned) {
    DELETED.set(DELETED.get() + 1);
}

#[test]
fn from_raw_usual_gives_what_from_raw_does_or_leaves_the_tensor() {
    // SAFETY: the pointer may be null.
    assert!(unsafe { ManagedTensor::from_raw_usual(ptr::null_mut()) }.is_none());
    let summary = |tensor: ManagedTensor| {
        let header = tensor.owner.header(tensor.descriptor.flags());
        (tensor.descriptor.summary(), header, tensor.owner.is_copied())
    };
    let (mut rng, mut taken) = (Rng::with_seed(6), 0);
    for _ in 0..60_000 {
        let (mut shape, mut strides) = samples::axes(&mut rng, 1);
        let mut managed = DLManagedTensorVersioned {
            version: DLPackVersion {
                major: one_of(&mut rng, &[0, 1, 1, 1, 1, 2]),
                minor: rng.u32(..9),
            },
            manager_ctx: ptr::null_mut(),
            deleter: Some(count),
            flags: one_of(&mut rng, &[0, 0, 0, 0, 0, 1, 2, 4, 1 << 8]),
            dl_tensor: samples::header(&mut rng, &mut shape, &mut strides),
        };
        let pointer = &raw mut managed;
        // SAFETY: the header outlives the tensor, whose memory nothing reads. Its deleter frees nothing.
        let quick = unsafe { ManagedTensor::from_raw_usual(pointer) }.map(summary);
        assert_eq!(DELETED.take(), usize::from(quick.is_some()), "{managed:?}");
        if quick.is_some() {
            // SAFETY: likewise.
            let general = unsafe { ManagedTensor::from_raw(pointer) }.ok().map(summary);
            assert_eq!((general, DELETED.take()), (quick, 1), "{managed:?}");
            taken += 1;
        }
    }
    assert!(taken > 500, "only {taken} took the quick way");
}
