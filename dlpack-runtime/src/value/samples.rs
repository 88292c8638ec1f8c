//! Random parts of a header, for the tests that compare a fast path with its general twin.

use alloc::vec::Vec;
use core::ptr;

use fastrand::Rng;

use super::{DataType, Device};
use crate::ffi::{DLDataTypeCode, DLDeviceType, DLTensor};

pub(crate) fn one_of<T: Copy>(rng: &mut Rng, choices: &[T]) -> T {
    choices[rng.usize(..choices.len())]
}

/// A number beside a power of two, where a product starts to overflow, or beside its negative.
fn edge(rng: &mut Rng) -> i64 {
    let power = 1_i64 << one_of(rng, &[0, 1, 26, 31, 32, 57, 58, 59, 60, 61, 62, 63]);
    power.wrapping_add(rng.i64(-1..=1)).wrapping_mul(one_of(rng, &[1, 1, 1, -1]))
}

/// A shape and strides that are row-major with a step of `unit`, or nearly so.
pub(crate) fn axes(rng: &mut Rng, unit: i64) -> (Vec<i64>, Vec<i64>) {
    let rank = one_of(rng, &[0, 1, 1, 1, 2, 2, 3, 3, 4, 5, 6, 7, 8, 9, 64, 65]);
    let (mut shape, mut strides, mut packed) = (Vec::new(), Vec::new(), unit);
    for _ in 0..rank {
        let size = if rng.usize(..3 * rank) == 0 { edge(rng) } else { rng.i64(1..=3) };
        let stride = match rng.usize(..8 * rank) {
            0 => edge(rng),
            1 => packed.wrapping_add(one_of(rng, &[-1, 1])),
            2 => packed.wrapping_neg(),
            _ if size == 1 && rng.bool() => edge(rng),
            _ => packed,
        };
        shape.insert(0, size);
        strides.insert(0, stride);
        packed = packed.wrapping_mul(size);
    }
    (shape, strides)
}

/// A dtype that may be invalid.
pub(crate) fn dtype(rng: &mut Rng) -> DataType {
    let bits = one_of(rng, &[0, 1, 4, 6, 8, 8, 8, 12, 16, 24, 32, 32, 64, 128, 248, 255]);
    DataType::new(DLDataTypeCode(rng.u8(..21)), bits, one_of(rng, &[1, 1, 1, 1, 1, 0, 2, u16::MAX]))
}

/// An address that is never read.
pub(crate) fn address(rng: &mut Rng) -> *mut u8 {
    let near_the_end = usize::MAX - rng.usize(..256);
    let choices = [0, 1, 4096, 4096, 4096, 4099, usize::MAX / 2, near_the_end];
    ptr::without_provenance_mut(one_of(rng, &choices))
}

/// Most often the CPU, and otherwise a device that may be unknown.
pub(crate) fn device(rng: &mut Rng) -> Device {
    if rng.bool() {
        Device::CPU
    } else {
        Device::new(DLDeviceType(rng.i32(-1..22)), rng.i32(-1..2))
    }
}

/// A header over these [`axes`]. Each of its lists is null or has `ndim` values, unless the rank is out
/// of range.
pub(crate) fn header(rng: &mut Rng, shape: &mut [i64], strides: &mut [i64]) -> DLTensor {
    let mut raw = DLTensor {
        data: address(rng).cast(),
        device: device(rng).into(),
        ndim: shape.len() as i32,
        dtype: dtype(rng).into(),
        shape: shape.as_mut_ptr(),
        strides: strides.as_mut_ptr(),
        byte_offset: one_of(rng, &[0, 0, 0, 1, 64, 1 << 32, 1 << 63, u64::MAX]),
    };
    match rng.u8(..20) {
        0 => raw.shape = ptr::null_mut(),
        1 => raw.strides = ptr::null_mut(),
        2 => raw.ndim = one_of(rng, &[-1, i32::MIN, i32::MAX]),
        _ => {}
    }
    raw
}
