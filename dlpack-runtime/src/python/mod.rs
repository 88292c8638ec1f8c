//! Tensors as the arguments and results of PyO3 functions.
//!
//! A type with `#[dlpack(python)]` takes any array that speaks DLPack or the buffer protocol, and
//! is returned as a [`Tensor`]. So are [`ManagedTensor`](crate::ManagedTensor) and the three
//! buffers.
//!
//! ```no_run
//! use dlpack_runtime::python::{Arg, like};
//! use dlpack_runtime::Buffer;
//! use pyo3::prelude::*;
//!
//! /// Takes a NumPy, PyTorch, JAX or TensorFlow vector, and returns one of the same kind.
//! #[pyfunction]
//! fn double<'py>(x: Arg<'py, Buffer<f32>>) -> PyResult<Bound<'py, PyAny>> {
//!     like(&x, x.iter().map(|x| 2.0 * x).collect::<Vec<_>>())
//! }
//! ```

#[cfg(all(Py_LIMITED_API, not(Py_3_11)))]
compile_error!(
    "the stable ABI has the buffer protocol only from Python 3.11: use PyO3's feature `abi3-py311`"
);

#[cfg(PyPy)]
compile_error!(
    "the feature `python` needs CPython: it reads NumPy's objects and CPython's thread states directly"
);

pub(crate) mod arg;
mod claims;
mod errors;
pub(crate) mod export;
mod format;
pub(crate) mod frameworks;
#[cfg(feature = "function")]
pub(crate) mod function;
pub(crate) mod import;
pub(crate) mod lifecycle;
mod ml_dtypes;
mod numpy;
mod once;
mod protocol;
pub(crate) mod record;
mod route;
#[cfg(feature = "stubs")]
#[doc(hidden)]
pub mod stubs;

pub use arg::Arg;
pub use export::Tensor;
pub use frameworks::{Cupy, Framework, Jax, Numpy, Tensorflow, Torch, like};
#[cfg(feature = "function")]
pub use function::torch_op;
pub use import::import_on_stream;
