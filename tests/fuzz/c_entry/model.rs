//! Which calls must be refused, and what the others leave in the memory.

use std::ops::Range;

use dlpack_fuzz::model::integer;
use dlpack_runtime::DataType;

use crate::argument::{Argument, MEMORY, Place};

/// How a parameter takes its tensor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Takes {
    Slice,
    Copy,
    Cast,
    View,
}

/// The memory after a call that may succeed.
pub struct Success {
    pub memory: Vec<u8>,
    /// The library may refuse what is hard to tell from an overlap, or what is empty in a vast way.
    pub is_certain: bool,
}

/// For a function of the parameters `x`, `y`, `total`, `out` and `step`. `None` is a refusal.
pub fn sum(
    (dtype, takes): (DataType, [Takes; 4]),
    arguments: &[Option<Argument>; 4],
    step: i64,
    before: &[u8],
) -> Option<Success> {
    let [Some(x), y, Some(total), Some(out)] = arguments else { return None };
    i8::try_from(step).ok()?;
    let mut places = Vec::new();
    for (argument, takes) in arguments.iter().zip(takes) {
        let place = |argument| place(argument, dtype, x.header.sizes(), takes);
        places.extend(argument.as_ref().map_or(Some(None), |one| place(one).map(Some))?);
    }
    let (read, &[total_place, out_place]) = places.split_last_chunk()?;

    // A written byte belongs to one element of one tensor.
    let mut users = [0; MEMORY];
    places.iter().flat_map(|place| place.bytes()).for_each(|byte| users[byte] += 1);
    total_place.bytes().chain(out_place.bytes()).all(|byte| users[byte] == 1).then_some(())?;

    let range = if dtype == DataType::BOOL { 0..=1 } else { i16::MIN.into()..=i16::MAX.into() };
    let values = |argument: &Argument| -> Option<Vec<i128>> {
        // With no cast, a `bool` is a byte that must be in range.
        let own = if dtype == DataType::BOOL { DataType::U8 } else { argument.header.dtype };
        let value = |at: &Range<usize>| integer(own, &before[at.clone()]);
        let elements = argument.place.as_ref()?.elements.iter();
        elements.map(|at| value(at).filter(|value| range.contains(value))).collect()
    };
    let (xs, totals) = (values(x)?, values(total)?);
    let ys = y.as_ref().map_or(Some(vec![0; xs.len()]), values)?;

    let mut memory = before.to_vec();
    for (k, x) in xs.iter().enumerate() {
        for (place, sum) in [(total_place, totals[k] + x), (out_place, x + ys[k] + step as i128)] {
            let (at, sum) =
                (&place.elements[k], if dtype == DataType::BOOL { sum & 1 } else { sum });
            memory[at.clone()].copy_from_slice(&sum.to_le_bytes()[..at.len()]);
        }
    }

    let are_apart = |a: &Place, b: &Place| a.span.end <= b.span.start || b.span.end <= a.span.start;
    let is_plain = |written: &Place| {
        written.span.len() == written.bytes().count()
            && read.iter().all(|other| are_apart(written, other))
    };
    let is_certain = is_plain(total_place)
        && is_plain(out_place)
        && are_apart(total_place, out_place)
        && is_modest(out);
    Some(Success { memory, is_certain })
}

/// For the function `repeat`.
pub fn repeat(
    size: Option<[i64; 2]>,
    text: Option<&[u8]>,
    out: Option<&Argument>,
    before: &[u8],
) -> Option<Success> {
    let place = place(out?, DataType::U8, &size?, Takes::Slice)?;
    let (text, mut memory) = (str::from_utf8(text?).ok()?, before.to_vec());
    let bytes = text.bytes().cycle().chain(std::iter::repeat(0));
    place.bytes().zip(bytes).for_each(|(at, byte)| memory[at] = byte);
    Some(Success { memory, is_certain: is_modest(out?) })
}

/// Where the tensor is, if it suits its parameter by itself.
fn place<'a>(
    argument: &'a Argument,
    dtype: DataType,
    shape: &[i64],
    takes: Takes,
) -> Option<&'a Place> {
    let (place, own) = (argument.place.as_ref()?, argument.header.dtype);
    let suits = match takes {
        Takes::Slice => own == dtype && place.is_aligned() && place.is_contiguous(),
        Takes::View => own == dtype && place.is_aligned(),
        Takes::Copy => own == dtype,
        Takes::Cast => integer(own, &[]).is_some(),
    };
    (suits && argument.header.sizes() == shape).then_some(place)
}

fn is_modest(argument: &Argument) -> bool {
    argument.header.sizes().iter().filter(|&&size| size != 0).product::<i64>() < 1 << 40
}
