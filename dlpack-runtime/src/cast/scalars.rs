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

    /// Adds to `misfits` the bits that put this number out of the range of `T`. With no branch and no
    /// comparison, a loop of these costs little more than one that does not check.
    #[inline(always)]
    fn add_misfit<T: Target>(self, misfits: Self) -> Self {
        misfits
    }
}

/// The Rust type of a dtype that can be cast to. It is given only numbers of its own step or below.
pub(super) trait Target: Scalar {
    /// The least and the greatest integer that it takes. A float takes all, and overflows to infinity.
    const RANGE: (i128, u128) = (i128::MIN, u128::MAX);

    fn nearest(number: Number) -> Self;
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

/// What an integer adds to its impl of each trait.
macro_rules! integer_items {
    (Scalar) => {
        #[inline(always)]
        fn add_misfit<T: Target>(self, misfits: Self) -> Self {
            // The integers that both types hold are a power of two in number. So counted from the least,
            // they are those that have only some low bits.
            let (least, low_bits) = const {
                let (ours, theirs) = (Self::RANGE, T::RANGE);
                let least = if ours.0 > theirs.0 { ours.0 } else { theirs.0 } as Self;
                let most = if ours.1 < theirs.1 { ours.1 } else { theirs.1 } as Self;
                (least, most.wrapping_sub(least))
            };
            misfits | (self.wrapping_sub(least) & !low_bits)
        }
    };
    (Target) => {
        const RANGE: (i128, u128) = (Self::MIN as i128, Self::MAX as u128);
    };
}

macro_rules! float_items {
    ($trait:ident) => {};
}

macro_rules! primitives {
    ($step:ident $variant:ident $items:ident: $($type:ty),*) => {$(
        impl Scalar for $type {
            const STEP: Step = Step::$step;

            #[inline(always)]
            fn number(self) -> Number {
                Number::$variant(self.into())
            }

            $items!(Scalar);
        }

        impl Target for $type {
            $items!(Target);

            #[inline(always)]
            fn nearest(number: Number) -> Self {
                match number {
                    Number::Signed(value) => value as Self,
                    Number::Unsigned(value) => value as Self,
                    Number::Real(value) | Number::Complex(value, _) => value as Self,
                }
            }
        }
    )*};
}

primitives!(Integer Signed integer_items: i8, i16, i32, i64, i128);
primitives!(Integer Unsigned integer_items: u8, u16, u32, u64, u128);
primitives!(Float Real float_items: f32, f64);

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
