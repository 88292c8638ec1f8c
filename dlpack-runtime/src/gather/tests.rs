//! Checks the portable and the vector kernels against a naive loop.
//!
//! Most buffers are exactly as large as their elements need, so a sanitizer sees any stray access.

extern crate std;

use std::vec;
use std::vec::Vec;

use super::plan::{CopyPlan, Cursor, NO_AXES};
use super::{gather, portable};

/// SplitMix64.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let z = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        z ^ (z >> 31)
    }

    fn below(&mut self, limit: usize) -> usize {
        (self.next() % limit as u64) as usize
    }

    fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

#[derive(Debug)]
struct Case {
    shape: Vec<i64>,
    strides: Vec<i64>,
    item: usize,
}

impl Case {
    fn new(shape: &[i64], strides: &[i64], item: usize) -> Self {
        Self { shape: shape.to_vec(), strides: strides.to_vec(), item }
    }

    /// A view of a dense array: permuted, and now and then flipped, stepped, cropped, broadcast or
    /// overlapping.
    fn random(random: &mut Random) -> Self {
        let item = random.one_of(&[1, 1, 1, 2, 2, 4, 4, 8, 8, 3, 5, 6, 12, 16, 24]);
        let mut axes = Vec::new();
        let (mut dense, mut room) = (1, 3000);
        for _ in 0..random.one_of(&[1, 2, 2, 2, 3, 3, 4, 6]) {
            let longest = random.one_of(&[4, 4, 4, 20, 80, 80, 600]);
            let len = 1 + random.below(longest.min(room)) as i64;
            room /= len as usize;
            let (stride, span) = match random.below(16) {
                0..=2 => (-dense, len),
                3 => (2 * dense, 2 * len),
                4 => (dense, len + 1),
                5 => (0, 1),
                6 => (random.below(9) as i64 - 4, len),
                _ => (dense, len),
            };
            dense *= span;
            axes.insert(random.below(axes.len() + 1), (len, stride));
        }
        let (shape, strides) = axes.into_iter().unzip();
        Self { shape, strides, item }
    }

    /// The byte offset of each element, in row-major order.
    fn offsets(&self) -> Vec<isize> {
        let mut offsets = vec![0];
        for (&len, &stride) in self.shape.iter().zip(&self.strides) {
            let step = move |i| (i * stride) as isize * self.item as isize;
            offsets =
                offsets.iter().flat_map(|base| (0..len).map(move |i| base + step(i))).collect();
        }
        offsets
    }

    /// Copies by both routes, to an address that is `skew` past a multiple of 64 if one is given.
    fn check(&self, random: &mut Random, skew: Option<usize>) {
        let Self { shape, strides, item } = self;
        let offsets = self.offsets();
        let first = random.one_of(&[0, 0, 1, 3]) - offsets.iter().min().unwrap();
        let mut source = vec![0; (first + offsets.iter().max().unwrap()) as usize + item];
        for chunk in source.chunks_mut(8) {
            chunk.copy_from_slice(&random.next().to_le_bytes()[..chunk.len()]);
        }
        let mut expected = Vec::new();
        for offset in offsets {
            expected.extend_from_slice(&source[(first + offset) as usize..][..*item]);
        }

        let src = source.as_ptr().wrapping_offset(first);
        for force_portable in [false, true] {
            let mut output = vec![0xa5_u8; expected.len() + skew.map_or(0, |_| 128)];
            let start = skew.map_or(0, |skew| output.as_ptr().align_offset(64) + skew);
            let dst = output[start..].as_mut_ptr();
            if force_portable {
                let mut axes = NO_AXES;
                let plan = CopyPlan::new(shape, strides, *item, &mut axes);
                // SAFETY: `source` spans every offset, and `output` holds every element.
                let copy = |at| unsafe { portable::copy(&plan.plane, at) };
                plan.for_each_plane(Cursor { src, dst }, copy);
            } else {
                // SAFETY: `source` spans every offset, and `output` holds every element.
                unsafe { gather(src, shape, strides, *item, dst) };
            }
            let (before, rest) = output.split_at(start);
            let (copied, after) = rest.split_at(expected.len());
            assert!(copied == expected, "{self:?}, portable: {force_portable}");
            assert!(before.iter().chain(after).all(|&byte| byte == 0xa5), "{self:?}");
        }
    }
}

/// The same cases on every call.
fn random_cases() -> impl Iterator<Item = Case> {
    let mut random = Random(1);
    (0..4000).map(move |_| Case::random(&mut random))
}

#[test]
fn random_views_match_a_naive_loop() {
    let mut random = Random(2);
    for case in random_cases() {
        let skew = (random.below(4) == 0).then(|| random.below(64));
        case.check(&mut random, skew);
    }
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
        Case::new(&[3, 2], &[1, 3], 1000),
    ] {
        case.check(&mut Random(3), None);
    }
}

#[test]
fn axes_merge_and_contiguous_runs_become_items() {
    let plane = |shape: &[i64], strides: &[i64]| {
        let plane = CopyPlan::new(shape, strides, 4, &mut { NO_AXES }).plane;
        (plane.rows.len, plane.columns.len, plane.item)
    };
    assert_eq!(plane(&[5, 1, 6, 7], &[42, 9, 7, 1]), (1, 1, 840));
    assert_eq!(plane(&[5, 6, 7], &[50, 7, 1]), (1, 5, 168));
    assert_eq!(plane(&[3, 5, 6], &[1, 18, 3]), (3, 30, 4));
    assert_eq!(plane(&[5, 6, 7], &[1, 5, 30]), (5, 7, 4));
}

#[cfg(all(feature = "std", target_arch = "x86_64"))]
mod vector {
    use super::super::avx2::Kernel;
    use super::*;

    /// The kernel that `gather` takes, and the size of its items.
    fn kernel(case: &Case) -> (Option<Kernel>, usize) {
        let plane = CopyPlan::new(&case.shape, &case.strides, case.item, &mut { NO_AXES }).plane;
        assert!(std::is_x86_feature_detected!("avx2"), "these tests need AVX2");
        (Kernel::choose(&plane), plane.item)
    }

    #[test]
    fn random_views_reach_every_kernel() {
        let (mut shuffles, mut transposes) = ([0; 65], [0; 9]);
        for case in random_cases() {
            match kernel(&case) {
                (Some(Kernel::Shuffle(_)), item) => shuffles[item] += 1,
                (Some(Kernel::Transpose(_)), item) => transposes[item] += 1,
                (None, _) => {}
            }
        }
        assert!([1, 2, 3, 4, 6, 8, 12, 16].iter().all(|&item| shuffles[item] >= 5), "{shuffles:?}");
        assert!([1, 2, 4, 8].iter().all(|&item| transposes[item] >= 5), "{transposes:?}");
    }

    #[test]
    fn image_layouts_are_shuffled() {
        let mut random = Random(4);
        for item in [1, 2, 4, 8] {
            for (c, h, w) in [(2, 2, 32), (3, 3, 45), (4, 2, 67)] {
                for case in [
                    Case::new(&[c, h, w], &[1, w * c, c], item),
                    Case::new(&[c, h, w], &[-1, (w + 1) * c, -c], item),
                    Case::new(&[h, w, c], &[w, 1, h * w], item),
                    Case::new(&[h, w, c], &[w, -1, -h * w], item),
                    Case::new(&[h, w, c], &[w * c, c, -1], item),
                    Case::new(&[h, w, c], &[w * c, -c, 1], item),
                    Case::new(&[h, w, c], &[w, 1, 0], item),
                    Case::new(&[h, w], &[w, -1], item),
                ] {
                    assert!(matches!(kernel(&case).0, Some(Kernel::Shuffle(_))), "{case:?}");
                    case.check(&mut random, None);
                }
            }
        }
    }

    #[test]
    fn large_aligned_transposes_stream() {
        // An odd number of rows makes the last block overlap.
        for (rows, columns, row_stride, item) in [(1025, 512, 1, 8), (1027, 1024, -1, 4)] {
            let case = Case::new(&[rows, columns], &[row_stride, rows], item);
            let Some(Kernel::Transpose(transpose)) = kernel(&case).0 else {
                panic!("{case:?} is not transposed");
            };
            for skew in [0, 8] {
                let dst = core::ptr::without_provenance_mut(64 + skew);
                assert_eq!(transpose.streams(dst), skew == 0);
                case.check(&mut Random(5), Some(skew));
            }
        }
    }
}
