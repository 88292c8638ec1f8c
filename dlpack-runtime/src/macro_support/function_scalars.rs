//! How generated code learns whether every host can pass a parameter's type, and converts it if so.

use core::marker::PhantomData;

use crate::error::{Error, error};
use crate::function::{Scalar, ScalarKind, ScalarType};

/// The inherent items apply to a `ScalarType`, and those of [`OnlyPython`] to any other type.
pub struct AsScalar<T>(PhantomData<T>);

impl<'a, T: ScalarType<'a>> AsScalar<T> {
    pub const KIND: Option<ScalarKind> = Some(T::KIND);

    pub fn read(scalar: Option<&'a Scalar<'_>>, name: &'static str) -> Result<T, Error> {
        T::read(scalar.ok_or_else(|| error!(Malformed, "expected a value for `{name}`"))?, name)
    }

    pub fn write(value: T, name: &'static str) -> Result<Scalar<'static>, Error> {
        value.write(name)
    }
}

/// Lets the same code compile for a function that is eager only, where nothing runs it.
pub trait OnlyPython<T> {
    const KIND: Option<ScalarKind> = None;

    fn read(_: Option<&Scalar<'_>>, name: &'static str) -> Result<T, Error> {
        Err(only_python(name))
    }

    fn write(_: T, name: &'static str) -> Result<Scalar<'static>, Error> {
        Err(only_python(name))
    }
}

impl<T> OnlyPython<T> for AsScalar<T> {}

fn only_python(name: &'static str) -> Error {
    error!(Unsupported, "only Python can pass `{name}`")
}
