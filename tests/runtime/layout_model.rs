//! Layout validation against a model that lists every element.

use std::collections::BTreeSet;

use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};
use dlpack_test_support::floats::ramp;
use dlpack_test_support::producer::Producer;
use dlpack_test_support::types::Writable;

const CASES: usize = 30_000;

#[derive(Debug)]
struct Case {
    shape: Vec<i64>,
    strides: Vec<i64>,
    /// Each element's distance from the first, in row-major order.
    positions: Vec<i64>,
}

impl Case {
    fn random(rng: &mut fastrand::Rng) -> Self {
        let rank = if rng.u8(..20) == 0 { rng.usize(7..12) } else { rng.usize(..5) };
        let size = |rng: &mut fastrand::Rng| {
            if rng.u8(..30) == 0 { 0 } else { rng.i64(1..=if rank > 4 { 2 } else { 4 }) }
        };
        let shape: Vec<_> = (0..rank).map(|_| size(rng)).collect();
        let mut strides: Vec<_> = (0..rank).map(|_| rng.i64(-6..=6)).collect();
        if rng.bool() {
            // Random strides are seldom packed, so pack them in some order, and disturb them a little.
            let mut order: Vec<_> = (0..rank).rev().collect();
            if rng.bool() {
                rng.shuffle(&mut order);
            }
            let mut packed = 1;
            for k in order {
                strides[k] = packed * [1, 1, 1, 1, 1, -1, 2][rng.usize(..7)];
                packed = strides[k].abs() * shape[k].max(1);
            }
        }
        let mut positions = vec![0];
        for (&size, &stride) in shape.iter().zip(&strides) {
            positions = positions
                .iter()
                .flat_map(|outer| (0..size).map(move |i| outer + i * stride))
                .collect();
        }
        Self { shape, strides, positions }
    }

    fn lowest(&self) -> i64 {
        self.positions.iter().copied().min().unwrap_or(0)
    }

    fn span(&self) -> usize {
        self.positions.iter().max().map_or(0, |highest| (highest - self.lowest() + 1) as usize)
    }

    fn values(&self, offset: i64) -> Vec<f32> {
        self.positions.iter().map(|position| (position + offset) as f32).collect()
    }

    /// A producer with no room to spare, so that a sanitizer sees any read outside the span.
    fn producer(&self) -> Producer {
        Producer::over(ramp(self.span()), &self.shape, Some(&self.strides))
            .with(|p| p.tensor.byte_offset = -4_i64.wrapping_mul(self.lowest()) as u64)
    }
}

#[derive(Debug, FromDlpack)]
struct Strided {
    #[dlpack(data)]
    values: Buffer<f32>,
    #[dlpack(shape)]
    _shape: Vec<i64>,
    #[dlpack(strides)]
    _strides: Vec<i64>,
    #[dlpack(offset)]
    offset: i64,
}

#[test]
fn an_export_is_accepted_exactly_when_every_element_is_inside() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for _ in 0..CASES {
        let case = Case::random(&mut rng);
        let offset = rng.i64(-1..=1) - case.lowest();
        let len = case.span() + rng.usize(..2);
        let inside =
            case.positions.iter().all(|position| (0..len as i64).contains(&(position + offset)));
        let result = ramp(len)
            .into_builder()
            .shape(&case.shape)
            .strides(&case.strides)
            .offset(offset)
            .build();
        assert_eq!(result.is_ok(), inside, "{case:?} at {offset} in {len}");
        if let Ok(tensor) = result {
            assert_eq!(
                tensor.view().copy().unwrap().view().as_slice::<f32>().unwrap(),
                case.values(offset),
                "{case:?}"
            );
            accepted += 1;
        }
    }
    assert!((CASES / 4..CASES * 3 / 4).contains(&accepted), "{accepted} accepted");
}

#[test]
fn an_import_agrees_on_extent_contiguity_overlap_and_gaps() {
    let mut rng = fastrand::Rng::with_seed(2);
    let mut seen = BTreeSet::new();
    for _ in 0..CASES {
        let case = Case::random(&mut rng);
        let distinct = case.positions.iter().collect::<BTreeSet<_>>().len();
        let contiguous = case.positions.iter().copied().eq(0..case.positions.len() as i64);
        let (overlaps, gaps) = (distinct < case.positions.len(), distinct < case.span());
        seen.insert((contiguous, overlaps, gaps));

        let mut tensor = case.producer().import().unwrap();
        assert_eq!(tensor.is_contiguous(), contiguous, "{case:?}");
        assert_eq!(tensor.view().as_slice::<f32>().is_ok(), contiguous, "{case:?}");
        assert_eq!(
            tensor.view().copy().unwrap().view().as_slice::<f32>().unwrap(),
            case.values(-case.lowest())
        );
        // Axes that interleave without touching may be refused, and they always leave gaps.
        let lends = tensor.view_mut().is_ok();
        assert!(if overlaps { !lends } else { lends || gaps }, "{case:?}");

        let strided = Strided::from_dlpack(tensor).unwrap();
        assert_eq!(
            (&*strided.values, strided.offset),
            (&*ramp(case.span()), -case.lowest()),
            "{case:?}"
        );
        let writable = Writable::from_dlpack(case.producer().import().unwrap());
        assert_eq!(writable.is_ok(), !overlaps && !gaps, "{case:?}");
    }
    assert_eq!(seen.len(), 5, "some kind of layout was never drawn: {seen:?}");
}
