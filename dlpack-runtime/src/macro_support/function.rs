//! What the code of a `#[dlpack_function]` calls, besides the call itself.

use alloc::string::ToString;
use core::convert::Infallible;
use core::fmt::Display;

pub use alloc::string::String;
pub use alloc::vec::Vec;
pub use std::thread_local;

pub use super::function_scalars::{AsScalar, OnlyPython};
pub use crate::function::{
    Arguments, CallError, Function, Parameter as TensorParameter, Position, Runner, ScalarParameter,
};

/// What `c_library!` calls.
pub mod c {
    pub use crate::function::c::{Kind, LastError, Passed, call, header, kind_of, last_error};
}

/// What `tvm_library!` calls.
#[cfg(feature = "tvm")]
pub mod tvm {
    pub use crate::function::tvm::{Any, call, document};
}

/// With no PyO3, any thread is fit to run a function that C or TVM calls.
#[cfg(not(feature = "python"))]
pub fn around(work: &mut (dyn FnMut() + Send)) -> Result<(), &'static str> {
    work();
    Ok(())
}

#[cfg(feature = "python")]
pub use crate::python::lifecycle::detached as around;

/// What a function returned, or a part of it. Generated code knows its type, so rustc picks an inherent
/// method where one applies, and otherwise that of [`Otherwise`].
pub struct Returned<T>(pub T);

impl<T, E> Returned<Result<T, E>> {
    pub fn into_result(self) -> Result<T, E> {
        self.0
    }
}

/// What is done with a value of any other type.
pub trait Otherwise<T>: Sized {
    fn into_value(self) -> T;

    fn into_result(self) -> Result<T, Infallible> {
        Ok(self.into_value())
    }

    fn into_failure(self) -> CallError
    where
        T: Display,
    {
        CallError::Failed(self.into_value().to_string())
    }

    #[cfg(feature = "python")]
    fn into_object<'py>(
        self,
        py: pyo3::Python<'py>,
        _: &crate::python::Framework,
    ) -> pyo3::PyResult<pyo3::Bound<'py, pyo3::PyAny>>
    where
        T: pyo3::IntoPyObject<'py>,
    {
        pyo3::IntoPyObjectExt::into_bound_py_any(self.into_value(), py)
    }
}

impl<T> Otherwise<T> for Returned<T> {
    fn into_value(self) -> T {
        self.0
    }
}

/// What a function may return if it has outputs, or a host other than Python.
#[diagnostic::on_unimplemented(
    message = "this function cannot return `{Self}`",
    label = "only with `python` alone, and no `output`, can a function return a value",
    note = "write it to a parameter that has `output`, and return `()` or `Result<(), impl Display>`"
)]
pub trait NoValue: Sized {
    #[doc(hidden)]
    fn no_value(self) {}
}

#[diagnostic::do_not_recommend]
impl NoValue for () {}

/// Says that a dtype fails a type parameter's bounds, unless an inherent constant says otherwise.
pub trait Unmet {
    const HOLD: bool = false;
}

/// Emits its items if the feature `python` is on. Otherwise `check::has_python_feature` says why not.
#[cfg(feature = "python")]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_python {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __with_python {
    ($($items:tt)*) => {};
}

/// Emits its items if the feature `python` is off.
#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __without_python {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(feature = "python")]
#[doc(hidden)]
#[macro_export]
macro_rules! __without_python {
    ($($items:tt)*) => {};
}

pub use {__with_python as with_python, __without_python as without_python};

#[cfg(feature = "python")]
mod for_python {
    use alloc::boxed::Box;

    use pyo3::prelude::*;

    use super::{CallError, Returned};
    use crate::python::Framework;
    use crate::python::frameworks::IntoArrays;

    impl Returned<PyErr> {
        pub fn into_failure(self) -> CallError {
            CallError::Host(Box::new(self.0))
        }
    }

    impl<T: IntoArrays> Returned<T> {
        pub fn into_object<'py>(
            self,
            py: Python<'py>,
            framework: &Framework,
        ) -> PyResult<Bound<'py, PyAny>> {
            framework.wrap(py, self.0)
        }
    }

    /// PyO3 would make it an empty tuple.
    impl Returned<()> {
        pub fn into_object<'py>(
            self,
            py: Python<'py>,
            _: &Framework,
        ) -> PyResult<Bound<'py, PyAny>> {
            Ok(py.None().into_bound(py))
        }
    }
}
