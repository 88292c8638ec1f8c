//! One number, read from one dtype and written as another.

use core::fmt;

use bytemuck::{Pod, Zeroable};

use super::Step;

/// The exact value of any element. A kernel knows the variant, so the optimiser removes this type.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Signed(i128),
    Unsigned(u128),
    Real(f64),
    Complex(f64, f64),
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Signed(value) => value.fmt(f),
            Self::Unsigned(value) => value.fmt(f),
            Self::Real(value) => value.fmt(f),
            Self::Complex(real, imaginary) => write!(f, "{real}{imaginary:+}i"),
        }
    }
}

/// The Rust type of a dtype that can be cast.
pub(super) trait Scalar: Pod {
    const STEP: Step;

    fn number(self) -> Number;
}

/// The Rust type of a dtype that can be cast to. It is given only numbers of its own step or below.
pub(super) trait Target: Scalar {
    fn nearest(number: Number) -> Self;

    /// Whether the number is in range. A float overflows to infinity instead.
    #[inline(always)]
    fn holds(_: Number) -> bool {
        true
    }
}

/// Any byte but 0 is true, as in NumPy.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Bool(u8);

// SAFETY: the type is a transparent `u8`, for which zero is valid.
unsafe impl Zeroable for Bool {}
// SAFETY: the type is a transparent `u8`, which has no padding and no invalid values.
unsafe impl Pod for Bool {}

impl Scalar for Bool {
    const STEP: Step = Step::Bool;

    #[inline(always)]
    fn number(self) -> Number {
        Number::Unsigned((self.0 != 0).into())
    }
}

macro_rules! primitives {
    ($step:ident $variant:ident: $($type:ty),*) => {$(
        impl Scalar for $type {
            const STEP: Step = Step::$step;

            #[inline(always)]
            fn number(self) -> Number {
                Number::$variant(self.into())
            }
        }

        impl Target for $type {
            #[inline(always)]
            fn nearest(number: Number) -> Self {
                match number {
                    Number::Signed(value) => value as Self,
                    Number::Unsigned(value) => value as Self,
                    Number::Real(value) | Number::Complex(value, _) => value as Self,
                }
            }

            #[inline(always)]
            fn holds(number: Number) -> bool {
                match (Self::STEP, number) {
                    (Step::Integer, Number::Signed(value)) => {
                        value >= Self::MIN as i128 && (value < 0 || value as u128 <= Self::MAX as u128)
                    }
                    (Step::Integer, Number::Unsigned(value)) => value <= Self::MAX as u128,
                    _ => true,
                }
            }
        }
    )*};
}

primitives!(Integer Signed: i8, i16, i32, i64, i128);
primitives!(Integer Unsigned: u8, u16, u32, u64, u128);
primitives!(Float Real: f32, f64);

impl<T: Target> Scalar for [T; 2] {
    const STEP: Step = Step::Complex;

    #[inline(always)]
    fn number(self) -> Number {
        Number::Complex(f64::nearest(self[0].number()), f64::nearest(self[1].number()))
    }
}

impl<T: Target> Target for [T; 2] {
    #[inline(always)]
    fn nearest(number: Number) -> Self {
        match number {
            Number::Complex(real, imaginary) => {
                [T::nearest(Number::Real(real)), T::nearest(Number::Real(imaginary))]
            }
            real => [T::nearest(real), T::zeroed()],
        }
    }
}
