//! An argument together with the Python object that it came from.

use core::convert::Infallible;
use core::ops::{Deref, DerefMut};

use pyo3::prelude::*;

use crate::FromDlpack;
use crate::signature::Signature;

/// An imported `T` that remembers the caller's object. Returning it returns that object.
///
/// It also makes an argument of a type that has no `#[dlpack(python)]`, such as another crate's.
///
/// ```no_run
/// use dlpack_runtime::python::Arg;
/// use dlpack_runtime::{Buffer, BufferMut};
/// use pyo3::prelude::*;
///
/// /// `negate(x, out=y)` writes to `y`, and returns it.
/// #[pyfunction]
/// fn negate<'py>(py: Python<'py>, x: Buffer<f32>, mut out: Arg<'py, BufferMut<f32>>) -> Arg<'py, BufferMut<f32>> {
///     let target = &mut *out;
///     py.detach(|| target.iter_mut().zip(x.iter()).for_each(|(y, x)| *y = -x));
///     out
/// }
/// ```
#[derive(Debug)]
pub struct Arg<'py, T> {
    value: T,
    object: Bound<'py, PyAny>,
}

// These take no `self`, so that they hide no method of `T`.
impl<'py, T> Arg<'py, T> {
    /// The object that the caller passed.
    pub fn object(this: &Self) -> &Bound<'py, PyAny> {
        &this.object
    }

    /// The imported value, which still keeps its memory alive.
    pub fn into_inner(this: Self) -> T {
        this.value
    }
}

impl<T> Deref for Arg<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Arg<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<'py, T> AsRef<Bound<'py, PyAny>> for Arg<'py, T> {
    fn as_ref(&self) -> &Bound<'py, PyAny> {
        &self.object
    }
}

/// What an argument can be imported as: one tensor, or a record, whose derive implements this.
///
/// ```no_run
/// use dlpack_runtime::bounds::{FromArrays, IntoArrays};
/// use dlpack_runtime::python::{Arg, Framework};
/// use pyo3::prelude::*;
///
/// /// Applies `work` to an array or a dict of them, and answers in the caller's framework.
/// fn apply<'py, T: FromArrays, R: IntoArrays>(
///     object: &Bound<'py, PyAny>,
///     work: impl FnOnce(&T) -> R,
/// ) -> PyResult<Bound<'py, PyAny>> {
///     let argument: Arg<'py, T> = object.extract()?;
///     Framework::of(&argument)?.wrap(object.py(), work(&argument))
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be imported from an array, or from a dict of arrays",
    note = "add `#[derive(FromDlpack)]` to a tensor type that owns its data, or `#[derive(FromTensors)]` to a record"
)]
pub trait FromArrays: Sized {
    /// That of the one tensor. A record has none.
    #[doc(hidden)]
    const SIGNATURE: Option<&'static Signature> = None;

    /// Imports the object.
    #[doc(hidden)]
    fn from_arrays(object: &Bound<'_, PyAny>) -> PyResult<Self>;
}

#[diagnostic::do_not_recommend]
impl<T: FromDlpack> FromArrays for T {
    const SIGNATURE: Option<&'static Signature> = Some(T::__SIGNATURE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_arrays(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        super::import::extract(object)
    }
}

impl<'py, T: FromArrays> FromPyObject<'_, 'py> for Arg<'py, T> {
    type Error = PyErr;

    #[cfg(feature = "stubs")]
    const INPUT_TYPE: super::stubs::PyStaticExpr = match T::SIGNATURE {
        Some(_) => crate::__annotated!(
            super::stubs::argument(super::stubs::or_unknown(T::SIGNATURE)),
            crate::signature::Text::EMPTY.signature(super::stubs::or_unknown(T::SIGNATURE)),
        ),
        None => super::stubs::ANY,
    };

    #[inline]
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self { value: T::from_arrays(&object)?, object: object.to_owned() })
    }
}

impl<'py, T> IntoPyObject<'py> for Arg<'py, T> {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = Infallible;

    #[cfg(feature = "stubs")]
    const OUTPUT_TYPE: super::stubs::PyStaticExpr = super::stubs::ANY;

    fn into_pyobject(self, _: Python<'py>) -> Result<Self::Output, Infallible> {
        Ok(self.object)
    }
}
