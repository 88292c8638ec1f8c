//! Checks the plan, and the portable and the chosen kernel, against a naive loop.

use fastrand::Rng;

use super::plan::{CopyAxis, CopyPlan, Cursor};
use super::samples::Case;
use super::{Elements, gather, portable};

/// Copies by the kernel that `gather` chooses, and by the portable one.
pub(super) fn check(case: &Case, random: &mut Rng) {
    case.with_source(&mut random.fork(), |source, expected| {
        // SAFETY: the source is readable, and `dst` has room for its elements.
        case.assert_writes(random, expected, |dst| unsafe { gather(source, dst) });
        let mut axes = [CopyAxis::ONE; 64];
        let plan = CopyPlan::new(source, &mut axes);
        case.assert_writes(random, expected, |dst| {
            // SAFETY: likewise, and the slabs hold those elements.
            let copy = |at| unsafe { portable::copy(&plan.slab, at) };
            plan.for_each_slab(Cursor { src: source.first, dst }, &copy);
        });
    });
}

/// The same cases on every call. The items have each size at which the kernels change their way.
pub(super) fn random_cases() -> impl Iterator<Item = Case> {
    let usual = [1, 1, 1, 1, 2, 2, 2, 4, 4, 4, 8, 8, 16];
    let odd = [3, 3, 5, 6, 7, 9, 12, 15, 17, 32, 33, 64, 65];
    let mut random = Rng::with_seed(1);
    (0..4000).map(move |k| match k % 8 {
        0 => Case::random(&mut random, &odd),
        1..3 => Case::random_image(&mut random, &[1, 1, 2, 3, 4, 6, 8, 12]),
        _ => Case::random(&mut random, &usual),
    })
}

#[test]
fn random_views_match_a_naive_loop() {
    let mut random = Rng::with_seed(2);
    random_cases().for_each(|case| check(&case, &mut random));
}

#[test]
fn extreme_layouts_match_a_naive_loop() {
    let mut deep = Case::new(&[1; 64], &[i64::MIN; 64], 2);
    for (i, axis) in (0..64).step_by(7).enumerate() {
        (deep.shape[axis], deep.strides[axis]) = (2, 1 << i);
    }
    for case in [
        deep,
        Case::new(&[], &[], 7),
        Case::new(&[1, 5, 1], &[i64::MAX, -1, i64::MIN], 8),
        Case::new(&[40, 50], &[0, 0], 1),
        Case::new(&[300, 4], &[0, 1], 4),
        Case::new(&[300, 4], &[0, -1], 4),
        Case::new(&[3, 2], &[1, 3], 1000),
    ] {
        check(&case, &mut Rng::with_seed(3));
    }
}

#[test]
#[should_panic = "a read touches a gap"]
fn the_audit_sees_a_read_of_a_private_gap() {
    let case = Case { private_gaps: true, ..Case::new(&[2], &[2], 1) };
    case.with_source(&mut Rng::with_seed(4), |source, _| {
        let whole = Elements { shape: &[3], strides: &[1], ..*source };
        // SAFETY: the gap is in truth initialised, and the array has room for three bytes.
        unsafe { gather(&whole, [0; 3].as_mut_ptr()) }
    });
}

#[test]
fn axes_merge_and_contiguous_runs_become_items() {
    let slab = |shape: &[i64], strides: &[i64]| {
        let case = Case::new(shape, strides, 4);
        let slab = CopyPlan::new(&case.at(core::ptr::null()), &mut [CopyAxis::ONE; 4]).slab;
        (slab.layers.len, slab.rows.len, slab.columns.len, slab.item)
    };
    assert_eq!(slab(&[5, 1, 6, 7], &[42, 9, 7, 1]), (1, 1, 1, 840));
    assert_eq!(slab(&[5, 6, 7], &[50, 7, 1]), (1, 1, 5, 168));
    assert_eq!(slab(&[3, 5, 6], &[1, 18, 3]), (1, 3, 30, 4));
    assert_eq!(slab(&[5, 6, 7], &[1, 5, 30]), (6, 5, 7, 4));
}
