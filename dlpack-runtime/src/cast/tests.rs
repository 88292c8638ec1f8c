//! Checks the tiles of a cast against a naive loop, and the range of each pair of integers.

use std::vec::Vec;

use fastrand::Rng;

use super::packed::convert;
use super::scalars::{Number, Scalar, Target};
use super::{Cast, CastsInto};
use crate::gather::samples::Case;
use crate::value::DataType;

#[test]
fn random_views_in_small_tiles_match_a_naive_loop() {
    type Model = fn(&[u8]) -> Vec<u8>;
    let cast = |from, to| CastsInto::new(to).unwrap().from(from).unwrap();
    let pairs: [(Cast, Model); 3] = [
        (cast(DataType::U8, DataType::I16), |bytes| i16::from(bytes[0]).to_ne_bytes().into()),
        (cast(DataType::I32, DataType::F64), |bytes| {
            f64::from(i32::from_ne_bytes(bytes.try_into().unwrap())).to_ne_bytes().into()
        }),
        (cast(DataType::I64, DataType::F32), |bytes| {
            (i64::from_ne_bytes(bytes.try_into().unwrap()) as f32).to_ne_bytes().into()
        }),
    ];
    let mut random = Rng::with_seed(1);
    for &(cast, model) in pairs.iter().cycle().take(900) {
        let case = Case::random(&mut random, &[cast.source_size()]);
        let most = 1 << random.u8(..12);
        let room = random.u32(1..=most);
        let (room, depth) = (room as usize, random.u32(1..=room.min(100)) as usize);
        case.with_source(&mut random.fork(), |source, elements| {
            let expected: Vec<u8> = elements.chunks(case.item).flat_map(model).collect();
            case.assert_writes(&mut random, &expected, |dst| {
                // SAFETY: the source is readable, and `dst` has room for its converted elements.
                unsafe { cast.run_in_blocks(source, dst, room, depth) }.unwrap();
            });
        });
    }
}

/// Puts each value near a power of two among zeros, and compares the outcome with `TryFrom`'s.
fn check_range<S, T>()
where
    S: Scalar + TryFrom<i128> + TryFrom<u128> + std::string::ToString,
    T: Target + TryFrom<S> + PartialEq,
{
    let powers = [0, 7, 8, 15, 16, 31, 32, 63, 64, 127].map(|power| 1_u128 << power);
    let sizes = powers.into_iter().flat_map(|size| [size - 1, size, size + 1]).chain([u128::MAX]);
    let values = sizes.flat_map(|size| {
        let negative = 0_i128.checked_sub_unsigned(size).and_then(|value| S::try_from(value).ok());
        [S::try_from(size).ok(), negative]
    });
    for (k, value) in values.flatten().enumerate() {
        let (mut source, mut target) = ([S::zeroed(); 67], [T::zeroed(); 67]);
        source[k] = value;
        // SAFETY: the arrays are separate, and equally long.
        let outcome =
            unsafe { convert::<S, T>(bytemuck::cast_slice(&source), target.as_mut_ptr().cast()) };
        let outcome =
            outcome.map(|()| target[k]).map_err(|number: Number| std::format!("{number}"));
        let expected = T::try_from(value).map_err(|_| value.to_string());
        assert!(outcome == expected, "{} as {}", value.to_string(), core::any::type_name::<T>());
    }
}

#[test]
fn an_integer_is_refused_exactly_if_it_does_not_fit() {
    macro_rules! pairs {
        ($($source:ty),*) => {$(pairs!($source => i8, i16, i32, i64, i128, u8, u16, u32, u64, u128);)*};
        ($source:ty => $($target:ty),*) => {$(check_range::<$source, $target>();)*};
    }
    pairs!(i8, i16, i32, i64, i128, u8, u16, u32, u64, u128);
}
