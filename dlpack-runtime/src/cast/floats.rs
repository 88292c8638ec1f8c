//! The floats that Rust lacks, as their bits. They need no other crate, since any may be a source.

use bytemuck::{Pod, Zeroable};

use super::Step;
use super::scalars::{Number, Scalar, Target};
use crate::ffi::{self, DLDataTypeCode};

/// IEEE 754's binary16.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct F16(u16);

/// The upper half of an `f32`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Bf16(u16);

/// The 8-bit float with this DLPack code.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct F8<const CODE: u8>(u8);

macro_rules! plain {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        // SAFETY: the type is a transparent integer, for which zero is valid.
        unsafe impl<$($generics)*> Zeroable for $type {}
        // SAFETY: the type is a transparent integer, which has no padding and no invalid values.
        unsafe impl<$($generics)*> Pod for $type {}
    )*};
}

plain! {
    [] F16;
    [] Bf16;
    [const CODE: u8] F8<CODE>;
}

/// 2 to a power that a normal `f64` can have.
const fn two_to(power: i32) -> f64 {
    f64::from_bits(((1023 + power) as u64) << 52)
}

impl Scalar for F16 {
    const STEP: Step = Step::Float;

    #[inline(always)]
    fn number(self) -> Number {
        let (sign, rest) = (u32::from(self.0 & 0x8000) << 16, u32::from(self.0 & 0x7fff));
        let magnitude = match rest {
            ..0x0400 => (rest as i32 as f32 * two_to(-24) as f32).to_bits(),
            0x7c00.. => (rest << 13) | f32::INFINITY.to_bits(),
            _ => (rest << 13) + ((127 - 15) << 23),
        };
        Number::Real(f32::from_bits(sign | magnitude).into())
    }
}

impl Target for F16 {
    /// Rounds once, to the nearest and on a tie to even.
    #[inline(always)]
    fn nearest(number: Number) -> Self {
        let value = f64::nearest(number);
        let (sign, size) = ((value.to_bits() >> 48) & 0x8000, value.abs());
        let magnitude = if size.is_nan() {
            0x7e00
        } else if size >= two_to(16) {
            0x7c00
        } else if size < two_to(-14) {
            // The last place of this sum is that of a subnormal, so the addition does the rounding.
            (size + two_to(28)).to_bits() & 0x7ff
        } else {
            // A carry out of the fraction raises the exponent, at the top to that of infinity.
            let bits = size.to_bits() - ((1023 - 15) << 52);
            (bits + ((1 << 41) - 1) + ((bits >> 42) & 1)) >> 42
        };
        Self((sign | magnitude) as u16)
    }
}

impl Scalar for Bf16 {
    const STEP: Step = Step::Float;

    #[inline(always)]
    fn number(self) -> Number {
        Number::Real(f32::from_bits(u32::from(self.0) << 16).into())
    }
}

impl Target for Bf16 {
    /// Each step but the last keeps in its lowest bit whether it dropped any other, so that only the last
    /// one rounds.
    #[inline(always)]
    fn nearest(number: Number) -> Self {
        let exact = match number {
            Number::Signed(value) if value < 0 => -narrowed(value.unsigned_abs()),
            Number::Signed(value) => narrowed(value as u128),
            Number::Unsigned(value) => narrowed(value),
            Number::Real(value) | Number::Complex(value, _) => value,
        };
        let near = exact as f32;
        let (grew, shrank) =
            (f64::from(near).abs() > exact.abs(), f64::from(near).abs() < exact.abs());
        let bits = (near.to_bits() - u32::from(grew)) | u32::from(grew | shrank);
        let rounded =
            if near.is_nan() { bits | (1 << 22) } else { bits + 0x7fff + ((bits >> 16) & 1) };
        Self((rounded >> 16) as u16)
    }
}

/// The highest 53 bits, of which the last is also set if any lower one was.
#[inline(always)]
fn narrowed(value: u128) -> f64 {
    let dropped = (u128::BITS - value.leading_zeros()).saturating_sub(f64::MANTISSA_DIGITS);
    let kept = (value >> dropped) as i64 | i64::from(value.trailing_zeros() < dropped);
    kept as f64 * two_to(dropped as i32)
}

impl<const CODE: u8> Scalar for F8<CODE> {
    const STEP: Step = Step::Float;

    #[inline(always)]
    fn number(self) -> Number {
        let values = const { &values_of(DLDataTypeCode(CODE)) };
        Number::Real(values[usize::from(self.0)].into())
    }
}

/// What an 8-bit float keeps for values that are not finite.
#[derive(Clone, Copy)]
enum Reserved {
    /// The highest exponent, as in IEEE 754.
    Exponent,
    /// The two bytes with every other bit set, which are NaN.
    AllOnes,
    /// The byte of a negative zero, which is NaN.
    NegativeZero,
}

/// The value of each byte.
const fn values_of(code: DLDataTypeCode) -> [f32; 256] {
    let (mut values, mut byte) = ([0.0; 256], 0);
    while byte < 256 {
        values[byte] = value_of(code, byte as i32) as f32;
        byte += 1;
    }
    values
}

const fn value_of(code: DLDataTypeCode, byte: i32) -> f64 {
    let (fraction_bits, bias, reserved) = match code {
        ffi::kDLFloat8_e3m4 => (4, 3, Reserved::Exponent),
        ffi::kDLFloat8_e4m3 => (3, 7, Reserved::Exponent),
        ffi::kDLFloat8_e4m3b11fnuz => (3, 11, Reserved::NegativeZero),
        ffi::kDLFloat8_e4m3fn => (3, 7, Reserved::AllOnes),
        ffi::kDLFloat8_e4m3fnuz => (3, 8, Reserved::NegativeZero),
        ffi::kDLFloat8_e5m2 => (2, 15, Reserved::Exponent),
        ffi::kDLFloat8_e5m2fnuz => (2, 16, Reserved::NegativeZero),
        // `e8m0fnu` is an exponent alone.
        _ => return if byte == 0xff { f64::NAN } else { two_to(byte - 127) },
    };
    let one = 1 << fraction_bits;
    let (exponent, fraction) = ((byte & 0x7f) / one, byte % one);
    let magnitude = match reserved {
        Reserved::Exponent if exponent == 0x7f / one && fraction == 0 => f64::INFINITY,
        Reserved::Exponent if exponent == 0x7f / one => f64::NAN,
        Reserved::AllOnes if byte & 0x7f == 0x7f => f64::NAN,
        Reserved::NegativeZero if byte == 0x80 => f64::NAN,
        _ if exponent == 0 => fraction as f64 * two_to(1 - bias - fraction_bits),
        _ => (one + fraction) as f64 * two_to(exponent - bias - fraction_bits),
    };
    if byte < 0x80 { magnitude } else { -magnitude }
}
