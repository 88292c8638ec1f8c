//! The arguments that are not tensors, in a form that every host can pass.

use alloc::borrow::Cow;
use alloc::string::ToString;
use core::fmt;

use crate::convert::{Integer, narrow};
use crate::error::{Error, error};

/// The value of a [`ScalarParameter`].
#[derive(Clone, Debug, PartialEq)]
pub enum Scalar<'a> {
    /// It holds every `i64` and every `u64`, and a float parameter takes it too.
    Integer(i128),
    Float(f64),
    Bool(bool),
    Text(Cow<'a, str>),
    Sizes(Cow<'a, [i64]>),
}

/// Which [`Scalar`] a parameter takes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarKind {
    Integer,
    Float,
    Bool,
    Text,
    /// An array of this many integers.
    Sizes(usize),
}

/// A parameter that the caller passes, and that is not a tensor.
pub struct ScalarParameter {
    /// The name that callers use.
    pub name: &'static str,
    /// `None` for a type that only Python can pass.
    pub kind: Option<ScalarKind>,
    /// Evaluates the `default`, if there is one. It is the user's code.
    pub default: Option<fn() -> Result<Scalar<'static>, Error>>,
}

/// A type that every host can pass. It may borrow from the [`Scalar`] for `'a`.
pub trait ScalarType<'a>: Sized {
    const KIND: ScalarKind;

    fn read(scalar: &'a Scalar<'_>, name: &'static str) -> Result<Self, Error>;

    fn write(self, name: &'static str) -> Result<Scalar<'static>, Error>;
}

macro_rules! integers {
    ($($int:ident)*) => {$(
        integers!(@ $int, $int);
        integers!(@ core::num::NonZero<$int>, $int);
    )*};
    (@ $type:ty, $int:ident) => {
        impl ScalarType<'_> for $type {
            const KIND: ScalarKind = ScalarKind::Integer;

            fn read(scalar: &Scalar<'_>, name: &'static str) -> Result<Self, Error> {
                let &Scalar::Integer(value) = scalar else {
                    return Err(scalar.is_not(Self::KIND, name));
                };
                let narrowed = $int::try_from(value).ok().and_then(|int| int.try_into().ok());
                let (lowest, highest) = (Self::MIN, Self::MAX);
                narrowed.ok_or_else(|| match value {
                    0 => error!(Value, "expected `{name}` not to be 0"),
                    _ => error!(Value, "expected `{name}` to be from {lowest} to {highest}, got {value}"),
                })
            }

            fn write(self, _: &'static str) -> Result<Scalar<'static>, Error> {
                Ok(Scalar::Integer($int::from(self) as i128))
            }
        }
    };
}

integers!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! floats {
    ($($float:ident)*) => {$(
        impl ScalarType<'_> for $float {
            const KIND: ScalarKind = ScalarKind::Float;

            fn read(scalar: &Scalar<'_>, name: &'static str) -> Result<Self, Error> {
                match *scalar {
                    Scalar::Float(value) => Ok(value as Self),
                    Scalar::Integer(value) => Ok(value as Self),
                    _ => Err(scalar.is_not(Self::KIND, name)),
                }
            }

            fn write(self, _: &'static str) -> Result<Scalar<'static>, Error> {
                Ok(Scalar::Float(self.into()))
            }
        }
    )*};
}

floats!(f32 f64);

impl ScalarType<'_> for bool {
    const KIND: ScalarKind = ScalarKind::Bool;

    fn read(scalar: &Scalar<'_>, name: &'static str) -> Result<Self, Error> {
        match *scalar {
            Scalar::Bool(value) => Ok(value),
            _ => Err(scalar.is_not(Self::KIND, name)),
        }
    }

    fn write(self, _: &'static str) -> Result<Scalar<'static>, Error> {
        Ok(Scalar::Bool(self))
    }
}

impl<'a> ScalarType<'a> for &'a str {
    const KIND: ScalarKind = ScalarKind::Text;

    fn read(scalar: &'a Scalar<'_>, name: &'static str) -> Result<Self, Error> {
        match scalar {
            Scalar::Text(text) => Ok(text),
            _ => Err(scalar.is_not(Self::KIND, name)),
        }
    }

    fn write(self, _: &'static str) -> Result<Scalar<'static>, Error> {
        Ok(Scalar::Text(self.to_string().into()))
    }
}

impl<I: Integer, const N: usize> ScalarType<'_> for [I; N] {
    const KIND: ScalarKind = ScalarKind::Sizes(N);

    fn read(scalar: &Scalar<'_>, name: &'static str) -> Result<Self, Error> {
        match scalar {
            Scalar::Sizes(sizes) if sizes.len() == N => {
                let mut values = [narrow(1, name)?; N];
                for (value, &size) in values.iter_mut().zip(sizes.iter()) {
                    *value = narrow(size, name)?;
                }
                Ok(values)
            }
            _ => Err(scalar.is_not(Self::KIND, name)),
        }
    }

    fn write(self, name: &'static str) -> Result<Scalar<'static>, Error> {
        self.iter().map(|size| size.read(name)).collect::<Result<_, _>>().map(Scalar::Sizes)
    }
}

impl Scalar<'_> {
    #[cold]
    fn is_not(&self, expected: ScalarKind, name: &str) -> Error {
        let got = match self {
            Self::Integer(_) => ScalarKind::Integer,
            Self::Float(_) => ScalarKind::Float,
            Self::Bool(_) => ScalarKind::Bool,
            Self::Text(_) => ScalarKind::Text,
            Self::Sizes(sizes) => ScalarKind::Sizes(sizes.len()),
        };
        error!(DataType, "`{name}`: expected {expected}, got {got}")
    }
}

impl fmt::Display for ScalarKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer => f.write_str("an integer"),
            Self::Float => f.write_str("a float"),
            Self::Bool => f.write_str("a bool"),
            Self::Text => f.write_str("a string"),
            Self::Sizes(count) => write!(f, "a list of {count} integers"),
        }
    }
}
