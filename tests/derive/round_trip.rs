//! Random views go into types of every layout and out again. A brute-force model says which must be
//! accepted, and where each element must then be.

use dlpack_runtime::{Buffer, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor};
use dlpack_test_support::*;
use fastrand::Rng;

/// A view of storage in which each value is its own position.
#[derive(Clone, Copy, Debug)]
struct Case {
    shape: [usize; 3],
    strides: [isize; 3],
    offset: usize,
    len: usize,
}

impl Case {
    fn random(rng: &mut Rng) -> Self {
        let shape = [(); 3].map(|()| rng.choice([0, 1, 1, 1, 2, 2, 2, 2, 2, 3, 3, 4]).unwrap());
        let mut order = rng.choice([[2, 1, 0], [2, 1, 0], [0, 1, 2], [2, 0, 1]]).unwrap();
        let irregular = rng.bool();
        if rng.u8(..8) == 0 {
            rng.shuffle(&mut order);
        }
        let (mut strides, mut packed) = ([0; 3], 1);
        for k in order {
            strides[k] = match rng.u8(..10) {
                _ if shape[k] == 1 => rng.isize(-9..9),
                0 if irregular => 0,
                1 | 2 if irregular => -packed,
                3..6 if irregular => packed + rng.isize(-1..4),
                _ => packed,
            };
            if shape[k] > 1 {
                packed = strides[k].abs().max(1) * shape[k] as isize;
            }
        }
        let reach = |k: usize| strides[k] * (shape[k].max(1) - 1) as isize;
        let offset = (0..3).map(|k| (-reach(k)).max(0) as usize).sum::<usize>() + rng.usize(..3);
        let len =
            offset + (0..3).map(|k| reach(k).max(0) as usize).sum::<usize>() + rng.usize(1..3);
        Self { shape, strides, offset, len }
    }

    fn tensor(&self) -> ManagedTensor {
        strided((0..self.len as i32).collect(), &self.shape, &self.strides, self.offset)
    }

    fn indices(&self) -> impl Iterator<Item = [usize; 3]> {
        let [a, b, c] = self.shape;
        (0..a * b * c).map(move |n| [n / (b * c), n / c % b, n % c])
    }

    fn values(&self) -> Vec<i32> {
        self.indices().map(|i| position(self.offset, i, self.strides) as i32).collect()
    }

    /// Whether `test` holds for each stride that is ever used.
    fn steps(&self, test: impl Fn(usize, isize) -> bool) -> bool {
        self.shape.contains(&0) || (0..3).all(|k| self.shape[k] == 1 || test(k, self.strides[k]))
    }

    fn has_strides(&self, strides: [usize; 3]) -> bool {
        self.steps(|k, stride| stride == strides[k] as isize)
    }
}

fn position<const N: usize>(offset: usize, index: [usize; N], strides: [isize; N]) -> usize {
    let steps: isize = index.iter().zip(strides).map(|(&i, stride)| i as isize * stride).sum();
    offset.checked_add_signed(steps).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Adopted,
    Copied,
    Refused,
}

fn adopts_or(otherwise: Outcome, adopts: bool) -> Outcome {
    if adopts { Outcome::Adopted } else { otherwise }
}

/// `outcome` is the model, and `at` finds an element through the type's own fields.
fn holds<T: FromDlpack + IntoDlpack>(
    outcome: impl Fn(&Case) -> Outcome,
    at: impl Fn(&T, [usize; 3]) -> &i32,
) {
    let mut rng = Rng::with_seed(0x5eed);
    let cases = if cfg!(miri) { 40 } else { 3000 };
    let mut accepted = 0;
    for case in std::iter::repeat_with(|| Case::random(&mut rng)).take(cases) {
        let outcome = outcome(&case);
        if outcome == Outcome::Refused {
            let error = refusal::<T>(case.tensor());
            assert!(
                matches!(error.kind(), ErrorKind::Layout | ErrorKind::Shape),
                "{case:?}: {error}"
            );
            continue;
        }
        let (input, drops) = counted(case.tensor());
        let start = address(&input);
        let value = T::from_dlpack(input).unwrap_or_else(|error| panic!("{case:?}: {error}"));
        assert_eq!(drops.count(), usize::from(outcome == Outcome::Copied), "{case:?}");
        let seen: Vec<_> = case.indices().map(|index| *at(&value, index)).collect();
        assert_eq!(seen, case.values(), "{case:?}");

        let output = value.into_dlpack().unwrap_or_else(|error| panic!("{case:?}: {error}"));
        assert_eq!(output.shape(), case.shape.map(|size| size as i64), "{case:?}");
        assert_eq!(values::<i32>(output.view()), seen, "{case:?}");
        assert!(outcome == Outcome::Copied || address(&output) == start, "{case:?}");
        drop(output);
        assert_eq!(drops.count(), 1, "{case:?}");
        accepted += usize::from(!seen.is_empty());
    }
    assert!(accepted >= cases / 20, "only {accepted} cases were accepted and had elements");
}

#[test]
fn strides_and_an_offset_take_every_view() {
    #[derive(IntoDlpack, FromDlpack)]
    struct Any(
        #[dlpack(data)] Buffer<i32>,
        #[dlpack(shape)] Vec<u8>,
        #[dlpack(strides)] [isize; 3],
        #[dlpack(offset)] usize,
    );
    holds::<Any>(|_| Outcome::Adopted, |any, i| &any.0[position(any.3, i, any.2)]);
}

#[test]
fn lists_in_bytes_take_every_view() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [a, b, c], strides = [x, y, z], bytes)]
    struct Listed {
        #[dlpack(data)]
        data: Buffer<i32>,
        a: u8,
        b: u8,
        c: u8,
        x: isize,
        y: isize,
        z: isize,
        #[dlpack(offset, bytes)]
        offset: usize,
    }
    holds::<Listed>(
        |_| Outcome::Adopted,
        |v, i| &v.data[position(v.offset, i, [v.x, v.y, v.z]) / 4],
    );
}

/// Tests a type as it is, and with `copy`, which must turn each refusal of a layout into a copy.
macro_rules! with_and_without_copy {
    ($name:ident: $(#[$attribute:meta])* $element:ty { $($fields:tt)* }, $shape_fits:expr, $adopts:expr, $at:expr) => {
        #[test]
        fn $name() {
            #[derive(IntoDlpack, FromDlpack)]
            $(#[$attribute])*
            struct Strict { #[dlpack(data)] data: Buffer<$element>, $($fields)* }
            #[derive(IntoDlpack, FromDlpack)]
            $(#[$attribute])*
            struct Lenient { #[dlpack(data, copy)] data: Buffer<$element>, $($fields)* }
            #[derive(IntoDlpack, FromDlpack)]
            $(#[$attribute])*
            struct Owned { #[dlpack(data, copy)] data: Vec<$element>, $($fields)* }

            let (shape_fits, adopts): (fn(&Case) -> bool, fn(&Case) -> bool) = ($shape_fits, $adopts);
            let given = |case: &Case, outcome| if shape_fits(case) { outcome } else { Outcome::Refused };
            holds::<Strict>(|case| given(case, adopts_or(Outcome::Refused, adopts(case))), $at);
            holds::<Lenient>(|case| given(case, adopts_or(Outcome::Copied, adopts(case))), $at);
            holds::<Owned>(|case| given(case, Outcome::Copied), $at);
        }
    };
}

with_and_without_copy! {
    row_major: i32 { #[dlpack(shape)] shape: [usize; 3] },
    |_| true,
    |case| case.has_strides([case.shape[1] * case.shape[2], case.shape[2], 1]),
    |v, [i, j, k]| &v.data[(i * v.shape[1] + j) * v.shape[2] + k]
}

with_and_without_copy! {
    column_major: #[dlpack(order = "F")] i32 { #[dlpack(shape)] shape: [usize; 3] },
    |_| true,
    |case| case.has_strides([1, case.shape[0], case.shape[0] * case.shape[1]]),
    |v, [i, j, k]| &v.data[i + v.shape[0] * (j + v.shape[1] * k)]
}

with_and_without_copy! {
    strides_with_no_offset: i32 { #[dlpack(shape)] shape: [usize; 3], #[dlpack(strides)] strides: [isize; 3] },
    |_| true,
    |case| case.steps(|_, stride| stride >= 0),
    |v, index| &v.data[position(0, index, v.strides)]
}

with_and_without_copy! {
    padded_rows: #[dlpack(shape = [a, b, c], strides = [pitch, c, 1])] i32 { a: usize, b: usize, c: usize, pitch: usize },
    |_| true,
    |case| case.steps(|k, stride| stride >= 0 && (k == 0 || stride == [case.shape[2] as isize, 1][k - 1])),
    |v, [i, j, k]| &v.data[i * v.pitch + j * v.c + k]
}

with_and_without_copy! {
    packed_planes_of_padded_rows: #[dlpack(shape = [a, b, c], strides = [_, pitch, _], bytes)] i32 { a: usize, b: usize, c: usize, pitch: usize },
    |_| true,
    |case| {
        let [_, b, c] = case.shape;
        // With one row in a plane, the pitch is the canonical one.
        let pitch = if b == 1 { Ok(c) } else { usize::try_from(case.strides[1]) };
        case.shape.contains(&0) || pitch.is_ok_and(|pitch| case.has_strides([pitch * b, pitch, 1]))
    },
    |v, [i, j, k]| &v.data[(i * v.b + j) * v.pitch / 4 + k]
}

with_and_without_copy! {
    strided_pairs: [i32; 2] {
        #[dlpack(shape)] shape: [usize; 2],
        #[dlpack(strides)] strides: [isize; 2],
        #[dlpack(offset, bytes)] offset: usize,
    },
    |case| case.shape[2] == 2,
    |case| case.steps(|k, stride| if k == 2 { stride == 1 } else { stride % 2 == 0 }),
    |v, [i, j, k]| &v.data[position(v.offset / 8, [i, j], v.strides)][k]
}

with_and_without_copy! {
    column_major_pairs: #[dlpack(shape = [rows, columns, 2], order = "F")] [i32; 2] { rows: usize, columns: usize },
    |case| case.shape[2] == 2,
    |case| case.has_strides([2, 2 * case.shape[0], 1]),
    |v, [i, j, k]| &v.data[i + v.rows * j][k]
}
