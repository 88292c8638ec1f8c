//! Checks that layouts reach the vector kernels. A processor that lacks them must choose none.

use fastrand::Rng;

use super::{Kernel, LARGE, Simd};
use crate::gather::plan::{CopyAxis, CopyPlan};
use crate::gather::samples::Case;
use crate::gather::tests::{check, random_cases};

/// The kernel that `gather` takes, and the size of its items.
fn kernel(case: &Case) -> (Option<Kernel>, usize) {
    let mut axes = [CopyAxis::ONE; 8];
    let plan = CopyPlan::new(&case.at(core::ptr::null()), &mut axes);
    (Kernel::choose(&plan), plan.slab.item)
}

/// Checks the copy, and that it takes the right kernel exactly if the processor has any.
#[track_caller]
fn check_with(case: &Case, is_right: fn(&Kernel) -> bool) {
    let expected = Simd::detect().map(|_| true);
    assert_eq!(kernel(case).0.as_ref().map(is_right), expected, "{case:?}");
    check(case, &mut Rng::with_seed(case.shape.iter().product::<i64>() as u64));
}

fn is_shuffle(kernel: &Kernel) -> bool {
    matches!(kernel, Kernel::Shuffle(_))
}

#[test]
fn random_views_reach_every_kernel() {
    let [mut repeats, mut shuffles, mut transposes] = [[0; 17]; 3];
    for case in random_cases() {
        match kernel(&case) {
            (Some(Kernel::Repeat(_)), item) => repeats[item] += 1,
            (Some(Kernel::Shuffle(_)), item) => shuffles[item] += 1,
            (Some(Kernel::Transpose(_)), item) => transposes[item] += 1,
            (None, _) => {}
        }
    }
    let (powers, pixels) = (&[1, 2, 4, 8, 16][..], &[1, 2, 3, 4, 6, 8, 12][..]);
    for (counts, items) in [(repeats, powers), (shuffles, pixels), (transposes, powers)] {
        let is_right = |&item: &usize| (counts[item] >= 5) == Simd::detect().is_some();
        assert!(items.iter().all(is_right), "{counts:?}");
    }
}

#[test]
fn image_layouts_are_shuffled() {
    for item in [1, 2, 4, 8] {
        for (c, h, w) in [(2, 8, 32), (3, 7, 45), (4, 5, 67)] {
            let mut cases = std::vec![
                Case::new(&[c, h, w], &[1, w * c, c], item),
                Case::new(&[c, h, w], &[-1, (w + 1) * c, -c], item),
                Case::new(&[h, w, c], &[w, 1, h * w], item),
                Case::new(&[h, w, c], &[w, -1, -h * w], item),
                Case::new(&[h, w, c], &[w * c, c, -1], item),
                Case::new(&[h, w, c], &[w, 1, 0], item),
                Case::new(&[h, w], &[w, -1], item),
            ];
            if c as usize * item < super::LANE {
                cases.push(Case::new(&[h, w, c], &[w * c, -c, 1], item));
            }
            for case in cases {
                check_with(&Case { private_gaps: true, ..case }, is_shuffle);
            }
        }
    }
}

#[test]
fn a_shuffle_spans_only_gaps_that_are_not_private() {
    for item in [1, 2, 4] {
        for case in [
            Case::new(&[301], &[2], item),
            Case::new(&[301], &[-3], item),
            Case::new(&[9, 45], &[200, 4], item),
            Case::new(&[301, 3], &[4, 1], item),
            Case::new(&[301, 3], &[4, -1], item),
            Case::new(&[2, 301], &[2, 3], item),
        ] {
            check_with(&case, is_shuffle);
            let case = Case { private_gaps: true, ..case };
            assert!(kernel(&case).0.is_none(), "{case:?}");
            check(&case, &mut Rng::with_seed(5));
        }
    }
}

#[test]
fn a_broadcast_fills_rows_of_every_length() {
    for item in [1, 2, 4, 8, 16] {
        for columns in (16 / item as i64).max(2)..=130 / item as i64 {
            let case = Case { private_gaps: true, ..Case::new(&[2, 3, columns], &[7, 2, 0], item) };
            check_with(&case, |kernel| matches!(kernel, Kernel::Repeat(_)));
        }
    }
}

#[test]
fn a_transpose_covers_every_edge_of_its_tiles() {
    for item in [1, 2, 4, 8, 16] {
        let (lane, strip) = ((16 / item as i64).max(2), 256 / item as i64);
        for columns in (lane..5 * lane).chain([65, 70]) {
            let rows = [lane, lane + 1, strip + 1][columns as usize % 3];
            let strides = [if columns % 2 == 0 { 1 } else { -1 }, rows + 70];
            let case = Case { private_gaps: true, ..Case::new(&[rows, columns], &strides, item) };
            check_with(&case, |kernel| matches!(kernel, Kernel::Transpose(_) | Kernel::Shuffle(_)));
        }
    }
}

#[test]
fn a_large_source_is_prefetched() {
    // Two distant layers make a source large, with few elements.
    for item in [1, 4, 16] {
        let (far, rows) = ((LARGE / item) as i64, 4096 / item as i64 + 3);
        let case = Case::new(&[2, rows, 19], &[far, 1, rows], item);
        check_with(
            &case,
            |kernel| matches!(kernel, Kernel::Transpose(kernel) if kernel.prefetches),
        );
    }
    for case in [
        Case::new(&[2, 5000], &[LARGE as i64, -2], 1),
        Case::new(&[2, 300, 4], &[LARGE as i64 / 4, 0, -1], 4),
    ] {
        check_with(
            &case,
            |kernel| matches!(kernel, Kernel::Shuffle(kernel) if kernel.ahead.is_some()),
        );
    }
}
