//! Returning a framework's own array type.

mod convert;
mod framework;

use pyo3::prelude::*;

pub use self::framework::Framework;
use super::export::{Shared, Usual};
use super::route::Library;
use crate::IntoDlpack;
use crate::signature::Signature;

/// What a framework can be given: one tensor, or a record, whose derive implements this.
///
/// [`FromArrays`](super::arg::FromArrays) has an example.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be returned as an array, or as a dict of arrays",
    note = "add `#[derive(IntoDlpack)]` to a tensor type, or `#[derive(IntoTensors)]` to a record. It must be `Send + 'static`"
)]
pub trait IntoArrays {
    /// That of the one tensor. A record has none.
    #[doc(hidden)]
    const SIGNATURE: Option<&'static Signature> = None;

    /// Exports the value to `framework`.
    #[doc(hidden)]
    fn into_arrays(self, py: Python<'_>, framework: Framework) -> PyResult<Bound<'_, PyAny>>;
}

#[diagnostic::do_not_recommend]
impl<T: IntoDlpack> IntoArrays for T {
    const SIGNATURE: Option<&'static Signature> = Some(T::__SIGNATURE);

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_arrays(self, py: Python<'_>, framework: Framework) -> PyResult<Bound<'_, PyAny>> {
        let tensor = self.into_dlpack()?;
        let usual = if framework == Framework::NUMPY { Usual::of(py, &tensor) } else { None };
        match usual {
            // SAFETY: it was made from this tensor.
            Some(usual) => unsafe { usual.into_ndarray(py, tensor) },
            None => framework.give(py, Shared::new(py, tensor)?),
        }
    }
}

macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<T>(pub T);

        impl<'py, T: IntoArrays> IntoPyObject<'py> for $name<T> {
            type Target = PyAny;
            type Output = Bound<'py, PyAny>;
            type Error = PyErr;

            #[cfg(feature = "stubs")]
            const OUTPUT_TYPE: super::stubs::PyStaticExpr = match T::SIGNATURE {
                Some(_) => crate::__annotated!(
                    super::stubs::array_of(Library::$name, super::stubs::or_unknown(T::SIGNATURE)),
                    crate::signature::Text::EMPTY.signature(super::stubs::or_unknown(T::SIGNATURE)),
                ),
                None => super::stubs::DICT,
            };

            #[inline]
            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                self.0.into_arrays(py, Framework::known(Library::$name))
            }
        }
    )*};
}

wrappers! {
    /// Returns a `numpy.ndarray` over the same memory, read-only if the tensor is.
    ///
    /// ```no_run
    /// use dlpack_runtime::python::{Numpy, Torch};
    /// use pyo3::prelude::*;
    ///
    /// #[pyfunction]
    /// fn sample() -> (Torch<Vec<f32>>, Numpy<Vec<i64>>) {
    ///     (Torch(vec![0.5, 1.5]), Numpy(vec![0, 1]))
    /// }
    /// ```
    Numpy
    /// Returns a `torch.Tensor`. It copies data that is read-only, misaligned or has negative
    /// strides. `float4_e2m1fn` becomes `float4_e2m1fn_x2`, with half the last axis.
    Torch
    /// Returns a `jax.Array`. It copies host data that is not dense and aligned to 64 bytes, and
    /// read-only data on a device. It raises `TypeError` for a 64-bit dtype unless `jax_enable_x64` is set.
    Jax
    /// Returns a `tf.Tensor` from host memory. It copies data that is not row-major and aligned to
    /// 64 bytes.
    Tensorflow
    /// Returns a `cupy.ndarray`. It copies data that is read-only, and host data to the current
    /// device.
    Cupy
}

/// Returns `value` as the kind of array that the caller passed as `argument`, an
/// [`Arg`](super::Arg) or a `Bound`.
///
/// It shares or copies as that framework's wrapper does, such as [`Torch`]. If the argument belongs
/// to none of the five, the result is a [`Tensor`](super::Tensor). A NumPy scalar counts as NumPy's. Host data goes to the
/// argument's device if that is one of JAX's CPU devices. A mapping stands for its first array. The
/// [module](super) has an example.
///
/// # Errors
///
/// If `value` cannot be exported, or the framework cannot take its dtype or device.
pub fn like<'py>(
    argument: &impl AsRef<Bound<'py, PyAny>>,
    value: impl IntoArrays,
) -> PyResult<Bound<'py, PyAny>> {
    Framework::of(argument)?.wrap(argument.as_ref().py(), value)
}
