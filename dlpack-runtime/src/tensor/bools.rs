//! Checking the `bool`s of a strided tensor, whose gaps may hold anything.

use alloc::vec::Vec;

use super::allocation::Allocation;
use super::descriptor::{Descriptor, check_bools};
use crate::error::Error;
use crate::value::Layout;

/// Checks that each element is a valid `bool`, in a time that the span bounds.
///
/// # Safety
///
/// The tensor is on the host and has elements, of one byte each. Its span is alive and not written
/// during the call, apart from any private gaps.
pub(crate) unsafe fn check_each_bool(tensor: &Descriptor) -> Result<(), Error> {
    let (layout, lowest) = (tensor.layout(), tensor.start().base);
    if !tensor.has_private_gaps() && layout.span() <= layout.count() {
        // SAFETY: no gap is private, so the caller vouches for the whole span.
        let span = unsafe { core::slice::from_raw_parts(lowest, layout.span()) };
        if check_bools(span).is_ok() {
            return Ok(());
        }
    }
    if moving_axes(layout).map(|(size, _)| size).product::<usize>() <= layout.span() {
        // SAFETY: the caller vouches for the elements.
        return unsafe { walk(tensor.first().base, layout.shape(), layout.strides()) };
    }
    // Overlapping axes can name one byte exponentially many times.
    let is_element = positions(layout)?;
    (0..layout.span()).filter(|at| is_element[at / 64] >> (at % 64) & 1 == 1).try_for_each(|at| {
        // SAFETY: an element lies this far above the lowest, and the caller vouches for it.
        check_bools(&[unsafe { lowest.wrapping_add(at).read() }])
    })
}

/// The size and the length of a step of each axis that leads to other elements.
fn moving_axes(layout: &Layout) -> impl Iterator<Item = (usize, usize)> {
    let moving = layout.axes().filter(|&(size, stride)| size > 1 && stride != 0);
    moving.map(|(size, stride)| (size as usize, stride.unsigned_abs() as usize))
}

/// # Safety
///
/// `first` and the axes describe readable bytes.
unsafe fn walk(first: *const u8, shape: &[i64], strides: &[i64]) -> Result<(), Error> {
    let ([size, shape @ ..], [stride, strides @ ..]) = (shape, strides) else {
        // SAFETY: with no axes left, `first` is an element.
        return check_bools(&[unsafe { first.read() }]);
    };
    (0..if *stride == 0 { 1 } else { *size }).try_for_each(|index| {
        // SAFETY: the index is on the axis, so the rest describes a part of the same bytes.
        unsafe { walk(first.wrapping_offset((index * stride) as isize), shape, strides) }
    })
}

/// One bit for each position in the span of a layout that is not empty, set where an element lies.
fn positions(layout: &Layout) -> Result<Vec<u64>, Error> {
    let (mut words, len) = (Vec::new(), layout.span().div_ceil(64));
    words.try_reserve_exact(len).map_err(|_| Allocation::failed(len as u128 * 8))?;
    words.resize(len, 0);
    words[0] = 1;
    for (size, step) in moving_axes(layout) {
        // The set holds the first `done` indices of this axis, and each pass doubles that.
        let mut done = 1;
        while done < size {
            let more = done.min(size - done);
            add_shifted(&mut words, more * step);
            done += more;
        }
    }
    Ok(words)
}

/// Sets the bit that lies `distance` above each set bit.
fn add_shifted(words: &mut [u64], distance: usize) {
    let (whole, part) = (distance / 64, distance % 64);
    for to in (whole..words.len()).rev() {
        let below = if to > whole { words[to - whole - 1] } else { 0 };
        let pair = u128::from(words[to - whole]) << 64 | u128::from(below);
        words[to] |= (pair >> (64 - part)) as u64;
    }
}
