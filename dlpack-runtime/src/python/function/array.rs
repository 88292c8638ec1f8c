//! The type of a tensor parameter in a function's entry. It takes any object, and gives stubs a hint.

use core::marker::PhantomData;
use core::ops::Deref;

use pyo3::prelude::*;

use crate::signature::Text;

/// Text as a type, because a type is all that PyO3 asks about a parameter, and a `str` cannot be a
/// generic argument.
pub trait Words {
    /// The text.
    const TEXT: Text;
}

impl Words for () {
    const TEXT: Text = Text::EMPTY;
}

/// The text of `W`, and then up to 16 bytes, from the low end.
pub struct Then<W, const BYTES: u128>(PhantomData<W>);

impl<W: Words, const BYTES: u128> Words for Then<W, BYTES> {
    const TEXT: Text = {
        let (bytes, len) = (BYTES.to_le_bytes(), 16 - BYTES.leading_zeros() as usize / 8);
        match core::str::from_utf8(bytes.split_at(len).0) {
            Ok(word) => W::TEXT.word(word),
            Err(_) => W::TEXT,
        }
    };
}

/// What the caller passed for a tensor that is spelt `W`.
pub struct Array<'a, 'py, W, const CASTS: bool>(Borrowed<'a, 'py, PyAny>, PhantomData<W>);

impl<'py, W, const CASTS: bool> Deref for Array<'_, 'py, W, CASTS> {
    type Target = Bound<'py, PyAny>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<'a, 'py, W: Words, const CASTS: bool> FromPyObject<'a, 'py> for Array<'a, 'py, W, CASTS> {
    type Error = core::convert::Infallible;

    #[cfg(feature = "stubs")]
    const INPUT_TYPE: crate::python::stubs::PyStaticExpr = crate::__annotated!(
        crate::python::stubs::argument(&crate::signature::Signature {
            casts: CASTS,
            ..crate::signature::Signature::UNKNOWN
        }),
        W::TEXT,
    );

    #[inline]
    fn extract(object: Borrowed<'a, 'py, PyAny>) -> Result<Self, Self::Error> {
        Ok(Self(object, PhantomData))
    }
}
