//! The types that a size, a shape, a device or a dtype may have in a user's struct.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;
use core::num::NonZero;

use super::sealed::Sealed;
use crate::error::{Error, error};
use crate::value::{Axes, DataType, Device};

/// A size, a stride or an offset: any integer type, or a `NonZero` of one.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a size, a stride or an offset",
    label = "not an integer",
    note = "use an integer type, such as `usize`. In a list, `_` stands for any size"
)]
pub trait Integer: Sealed + Copy + fmt::Display {
    /// Whether it can be negative.
    #[doc(hidden)]
    const SIGNED: bool;

    /// The value, if it fits.
    #[doc(hidden)]
    fn to_i64(self) -> Option<i64>;

    /// The value, if it fits.
    #[doc(hidden)]
    fn from_i64(value: i64) -> Option<Self>;

    /// Reads the value of an expression.
    #[inline]
    #[doc(hidden)]
    fn read(&self, name: &'static str) -> Result<i64, Error> {
        integer(self, name)
    }
}

macro_rules! integers {
    ($($int:ident)*) => {$(
        impl Sealed for $int {}
        impl Sealed for NonZero<$int> {}

        #[diagnostic::do_not_recommend]
        impl Integer for $int {
            const SIGNED: bool = $int::MIN != 0;

            #[inline]
            fn to_i64(self) -> Option<i64> {
                self.try_into().ok()
            }

            #[inline]
            fn from_i64(value: i64) -> Option<Self> {
                value.try_into().ok()
            }
        }

        #[diagnostic::do_not_recommend]
        impl Integer for NonZero<$int> {
            const SIGNED: bool = $int::SIGNED;

            #[inline]
            fn to_i64(self) -> Option<i64> {
                self.get().to_i64()
            }

            #[inline]
            fn from_i64(value: i64) -> Option<Self> {
                Self::new($int::from_i64(value)?)
            }
        }
    )*};
}

integers!(i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize);

/// Reads a size, a stride or an offset.
#[inline]
pub fn integer<I: Integer>(value: &I, name: &'static str) -> Result<i64, Error> {
    let value = *value;
    value
        .to_i64()
        .ok_or_else(|| error!(Shape, "expected `{name}` to fit 64 signed bits, got {value}"))
}

/// Reads a shape or strides.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn integers<S: Integers + ?Sized>(values: &S, name: &'static str) -> Result<S::Values, Error> {
    values.read(name)
}

/// Converts a tensor's value for a field.
#[inline]
pub(crate) fn narrow<I: Integer>(value: i64, name: &'static str) -> Result<I, Error> {
    I::from_i64(value).ok_or_else(|| does_not_fit(value, name, core::any::type_name::<I>()))
}

#[inline]
fn does_not_fit(value: i64, name: &str, integer: &str) -> Error {
    error!(Shape, "expected `{name}` to fit `{integer}`, got {value}")
}

/// A shape or strides: an array, a slice, a `Vec` or a `SmallVec` of [`Integer`]s.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a shape or strides",
    label = "not a sequence of integers",
    note = "use an array, a `Vec` or a boxed slice of integers, such as `[usize; 3]`"
)]
pub trait Integers: Sealed {
    /// The length, if the type fixes it.
    #[doc(hidden)]
    const LEN: Option<usize>;
    /// Whether the integers can be negative.
    #[doc(hidden)]
    const SIGNED: bool;
    /// The owned copy.
    #[doc(hidden)]
    type Values: AsRef<[i64]>;

    /// Copies the values out.
    #[doc(hidden)]
    fn read(&self, name: &'static str) -> Result<Self::Values, Error>;
}

/// [`Integers`] that an import can fill, because they are not borrowed.
#[diagnostic::on_unimplemented(
    message = "an import cannot fill a shape or strides of type `{Self}`",
    note = "use an array, a `Vec` or a boxed slice of integers, such as `[usize; 3]`"
)]
pub trait FromIntegers: Integers + Sized {
    /// Makes one of `len` values.
    #[doc(hidden)]
    fn build(len: usize, value: impl Fn(usize) -> i64, name: &'static str) -> Result<Self, Error>;
}

impl<I: Integer, const N: usize> Sealed for [I; N] {}

#[diagnostic::do_not_recommend]
impl<I: Integer, const N: usize> Integers for [I; N] {
    const LEN: Option<usize> = Some(N);
    const SIGNED: bool = I::SIGNED;
    type Values = [i64; N];

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&self, name: &'static str) -> Result<[i64; N], Error> {
        let mut values = [0; N];
        read_into(self, &mut values, name)?;
        Ok(values)
    }
}

#[diagnostic::do_not_recommend]
impl<I: Integer, const N: usize> FromIntegers for [I; N] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn build(len: usize, value: impl Fn(usize) -> i64, name: &'static str) -> Result<Self, Error> {
        if len != N {
            return Err(error!(Rank, "expected {N} axes for `{name}`, got {len}"));
        }
        let mut values = [narrow(1, name)?; N];
        for (k, slot) in values.iter_mut().enumerate() {
            *slot = narrow(value(k), name)?;
        }
        Ok(values)
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn read_into<I: Integer>(from: &[I], to: &mut [i64], name: &'static str) -> Result<(), Error> {
    for (slot, value) in to.iter_mut().zip(from) {
        *slot = integer(value, name)?;
    }
    Ok(())
}

/// Integers whose number is known only at run time.
pub struct DynamicValues(Axes);

impl AsRef<[i64]> for DynamicValues {
    #[inline]
    fn as_ref(&self) -> &[i64] {
        self.0.parts().0
    }
}

macro_rules! dynamic {
    ($([$($generics:tt)*] $sequence:ty, $int:ty;)*) => {$(
        impl<$($generics)*> Sealed for $sequence {}

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Integers for $sequence {
            const LEN: Option<usize> = None;
            const SIGNED: bool = <$int>::SIGNED;
            type Values = DynamicValues;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn read(&self, name: &'static str) -> Result<DynamicValues, Error> {
                let mut values = Axes::new(self.len())?;
                read_into(self, values.parts_mut().0, name)?;
                Ok(DynamicValues(values))
            }
        }
    )*};
}

macro_rules! growable {
    ($([$($generics:tt)*] $sequence:ty, $int:ty;)*) => {$(
        dynamic!([$($generics)*] $sequence, $int;);

        #[diagnostic::do_not_recommend]
        impl<$($generics)*> FromIntegers for $sequence {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn build(len: usize, value: impl Fn(usize) -> i64, name: &'static str) -> Result<Self, Error> {
                (0..len).map(|k| narrow::<$int>(value(k), name)).collect()
            }
        }
    )*};
}

dynamic!([I: Integer] [I], I;);
growable!([I: Integer] Vec<I>, I; [I: Integer] Box<[I]>, I;);
#[cfg(feature = "smallvec")]
growable!([A: smallvec::Array<Item: Integer>] smallvec::SmallVec<A>, A::Item;);

impl<S: Integers + ?Sized> Sealed for &S {}

#[diagnostic::do_not_recommend]
impl<S: Integers + ?Sized> Integers for &S {
    const LEN: Option<usize> = S::LEN;
    const SIGNED: bool = S::SIGNED;
    type Values = S::Values;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read(&self, name: &'static str) -> Result<S::Values, Error> {
        S::read(self, name)
    }
}

/// Gives `: ` and the text of a conversion's error, or nothing if its type is not `Display`. Only
/// generated code, which sees the type, can tell.
pub(super) type Reason<E> = fn(&E) -> String;

/// Reads a `device` field.
#[inline]
pub fn device_of<D: Clone + TryInto<Device>>(
    field: &D,
    name: &'static str,
    reason: Reason<D::Error>,
) -> Result<Device, Error> {
    field.clone().try_into().map_err(|error| {
        let reason = reason(&error);
        error!(Device, "the value of `{name}` has no DLPack device{reason}")
    })
}

/// Reads a `dtype` field or expression.
#[inline]
pub fn dtype_of<D: Clone + TryInto<DataType>>(
    field: &D,
    name: &'static str,
    reason: Reason<D::Error>,
) -> Result<DataType, Error> {
    field.clone().try_into().map_err(|error| {
        let reason = reason(&error);
        error!(DataType, "the value of `{name}` has no DLPack dtype{reason}")
    })
}

/// What `?` in an attribute's expression makes of an error, which must be `Display`.
#[derive(Debug)]
pub struct Failure(String);

impl<E: fmt::Display> From<E> for Failure {
    #[cold]
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl Failure {
    /// The error to report.
    #[doc(hidden)]
    #[cold]
    pub fn into_error(self) -> Error {
        Error::new(crate::ErrorKind::Check, self.0)
    }
}
