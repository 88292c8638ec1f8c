//! Returning a framework's own array type.

mod convert;

use alloc::sync::Arc;

use pyo3::prelude::*;

use super::Tensor;
use super::export::Shared;
use super::route::{Framework, Kind};
use crate::IntoDlpack;

macro_rules! wrappers {
    ($($(#[$doc:meta])* $name:ident)*) => {$(
        $(#[$doc])*
        #[derive(Debug)]
        pub struct $name<T>(pub T);

        impl<'py, T: IntoDlpack> IntoPyObject<'py> for $name<T> {
            type Target = PyAny;
            type Output = Bound<'py, PyAny>;
            type Error = PyErr;

            #[inline]
            fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
                give(py, Framework::$name, Shared::new(py, self.0.into_dlpack()?)?)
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
/// to none of the five, the result is a [`Tensor`]. A NumPy scalar counts as NumPy's. Host data goes to the
/// argument's device if that is one of JAX's CPU devices. The [module](super) has an example.
///
/// # Errors
///
/// If `value` cannot be exported, or the framework cannot take its dtype or device.
pub fn like<'py>(
    argument: &impl AsRef<Bound<'py, PyAny>>,
    value: impl IntoDlpack,
) -> PyResult<Bound<'py, PyAny>> {
    let argument = argument.as_ref();
    let py = argument.py();
    let shared = Shared::new(py, value.into_dlpack()?)?;
    match Kind::of(argument)?.framework {
        Some(Framework::Jax) => convert::jax(py, shared, convert::jax_cpu_of(argument)?),
        Some(framework) => give(py, framework, shared),
        None => Ok(Tensor::new(py, shared)?.into_any()),
    }
}

#[inline]
fn give(py: Python<'_>, framework: Framework, shared: Arc<Shared>) -> PyResult<Bound<'_, PyAny>> {
    match framework {
        Framework::Numpy => convert::numpy(py, shared),
        Framework::Torch => convert::torch(py, shared),
        Framework::Jax => convert::jax(py, shared, 0),
        Framework::Tensorflow => convert::tensorflow(py, shared),
        Framework::Cupy => convert::cupy(py, shared),
    }
}
