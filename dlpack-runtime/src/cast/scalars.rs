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

    /// Adds this number to `marks`, which start at zero. With no branch and no comparison, a loop of
    /// these costs little more than one that does not check.
    #[inline(always)]
    fn mark<T: Target>(self, marks: Self) -> Self {
        marks
    }

    /// A number that is this one if this one is in the range of `T`, and that is quick to convert.
    #[inline(always)]
    fn prepared_for<T: Target>(self) -> Self {
        self
    }

    /// Whether every number that was marked is in the range of `T`.
    #[inline(always)]
    fn all_fit<T: Target>(_marks: Self) -> bool {
        true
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

/// The least and the greatest integer that both types take.
const fn shared_range<S: Target, T: Target>() -> (i128, u128) {
    let (a, b) = (S::RANGE, T::RANGE);
    (if a.0 > b.0 { a.0 } else { b.0 }, if a.1 < b.1 { a.1 } else { b.1 })
}

/// What an integer adds to its impl of each trait.
///
/// The integers that two types share are a power of two in number. So counted from the least, they are
/// those that have only some low bits, and the marks are the union of the bits.
macro_rules! integer_items {
    (Scalar) => {
        #[inline(always)]
        fn mark<T: Target>(self, marks: Self) -> Self {
            marks | self.wrapping_sub(const { shared_range::<Self, T>().0 as Self })
        }

        #[inline(always)]
        fn prepared_for<T: Target>(self) -> Self {
            // Vectors narrow four bytes to one in fewer steps if they may saturate.
            let (least, most) = const { shared_range::<Self, T>() };
            let saturates = size_of::<Self>() == 4 && size_of::<T>() == 1;
            if saturates { self.clamp(least as Self, most as Self) } else { self }
        }

        #[inline(always)]
        fn all_fit<T: Target>(marks: Self) -> bool {
            let (least, most) = const { shared_range::<Self, T>() };
            marks & !(most as Self).wrapping_sub(least as Self) == 0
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
