//! PyO3's traits for a derived type, and for the runtime's own types, made the same way.

pub use pyo3;

pub use crate::python::arg::FromArrays;
pub use crate::python::export::{class_array, class_device, class_dlpack, into_python};
pub use crate::python::frameworks::IntoArrays;
#[cfg(feature = "function")]
pub use crate::python::function::{
    Array, Operator, Passed, PythonCall, Required, Then, later, tuple,
};
pub use crate::python::import::extract;
pub use crate::python::record::extract_record;
use crate::{Buffer, BufferMut, DeviceBuffer, Element, ManagedTensor};

/// Keeps its input only with the feature `stubs`, which a `cfg` in another crate cannot see.
#[cfg(feature = "stubs")]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_stubs {
    ($($items:tt)*) => { $($items)* };
}

#[cfg(not(feature = "stubs"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __if_stubs {
    ($($items:tt)*) => {};
}

#[doc(hidden)]
#[macro_export]
macro_rules! __impl_from_py {
    ([$($generics:tt)*] [$($name:tt)*] [$($predicates:tt)*]) => {
        #[automatically_derived]
        impl<'__a, '__py, $($generics)*> $crate::__private::python::pyo3::FromPyObject<'__a, '__py> for $($name)*
        where
            Self: $crate::FromDlpack,
            $($predicates)*
        {
            type Error = $crate::__private::python::pyo3::PyErr;

            $crate::__if_stubs! {
                const INPUT_TYPE: $crate::python::stubs::PyStaticExpr = $crate::__annotated!(
                    $crate::python::stubs::argument(<Self as $crate::FromDlpack>::__SIGNATURE),
                    $crate::__private::Text::EMPTY.signature(<Self as $crate::FromDlpack>::__SIGNATURE),
                );
            }

            #[inline]
            fn extract(
                __object: $crate::__private::python::pyo3::Borrowed<'__a, '__py, $crate::__private::python::pyo3::PyAny>,
            ) -> $crate::__private::python::pyo3::PyResult<Self> {
                $crate::__private::python::extract(&__object)
            }
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! __impl_into_py {
    ([$($generics:tt)*] [$($name:tt)*] [$($predicates:tt)*]) => {
        #[automatically_derived]
        impl<'__py, $($generics)*> $crate::__private::python::pyo3::IntoPyObject<'__py> for $($name)*
        where
            Self: $crate::IntoDlpack,
            $($predicates)*
        {
            type Target = $crate::python::Tensor;
            type Output = $crate::__private::python::pyo3::Bound<'__py, $crate::python::Tensor>;
            type Error = $crate::__private::python::pyo3::PyErr;

            $crate::__if_stubs! {
                const OUTPUT_TYPE: $crate::python::stubs::PyStaticExpr = $crate::__annotated!(
                    $crate::python::stubs::TENSOR,
                    $crate::__private::Text::EMPTY.signature(<Self as $crate::IntoDlpack>::__SIGNATURE),
                );
            }

            #[inline]
            fn into_pyobject(
                self,
                __py: $crate::__private::python::pyo3::Python<'__py>,
            ) -> $crate::__private::python::pyo3::PyResult<$crate::__private::python::pyo3::Bound<'__py, $crate::python::Tensor>> {
                $crate::__private::python::into_python(__py, self)
            }
        }
    };
}

__impl_from_py!([] [ManagedTensor] []);
__impl_into_py!([] [ManagedTensor] []);
__impl_from_py!([T: Element] [Buffer<T>] []);
__impl_into_py!([T: Element] [Buffer<T>] []);
__impl_from_py!([T: Element] [BufferMut<T>] []);
__impl_into_py!([T: Element] [BufferMut<T>] []);
__impl_from_py!([T: Element] [DeviceBuffer<T>] []);
__impl_into_py!([T: Element] [DeviceBuffer<T>] []);

#[cfg(feature = "ndarray")]
const _: () = {
    use ndarray::Dimension;

    use crate::ndarray::{ArrayHandle, ArrayHandleMut};

    __impl_from_py!([T: Element, D: Dimension] [ArrayHandle<T, D>] []);
    __impl_into_py!([T: Element, D: Dimension] [ArrayHandle<T, D>] []);
    __impl_from_py!([T: Element, D: Dimension] [ArrayHandleMut<T, D>] []);
    __impl_into_py!([T: Element, D: Dimension] [ArrayHandleMut<T, D>] []);
};

/// What a function's entry calls when a tensor is one of JAX's tracers.
#[cfg(feature = "function")]
pub mod jax {
    pub use crate::python::function::jax::{Constant, Target, eager_only, is_for_a_tracer, trace};
}
