//! What the derives of a record name.

pub use alloc::vec::Vec;
pub use core::option::Option;
pub use core::primitive::str;

use alloc::boxed::Box;
use core::marker::PhantomData;

use super::Probe;
use crate::convert::{Integer, Integers, integer};
use crate::error::{Error, Rejected};
#[cfg(feature = "python")]
pub use crate::python::record::{into_dict, into_plain_dict};
use crate::record::Receiver;
pub use crate::record::how::{Copied, Listed, Nested, Optional, Shared};
pub use crate::record::{
    ComesApart, Ending, Export, ExportRecord, Found, FromTensors, ImportRecord, IntoTensors, Part,
    Tensors, from_tensors, into_tensors,
};
use crate::signature::Sizes;
pub use crate::{__impl_record_from_py as impl_from_py, __impl_record_into_py as impl_into_py};

pub type Exported<T> = Result<Tensors, Rejected<T>>;
pub type Imported<T> = Result<T, Rejected<Tensors>>;

pub fn ending<'a, T>(
    end: impl FnOnce(&mut Option<Receiver<'_>>) -> Option<T> + 'a,
) -> Ending<'a, T> {
    Box::new(end)
}

/// Gives a size the value of its field, unless that is `None`.
pub fn set_size<I: Integer>(
    sizes: &mut Sizes<'_>,
    field: Option<&I>,
    name: &'static str,
    slot: usize,
) -> Result<(), Error> {
    field.map_or(Ok(()), |field| sizes.set(name, slot, integer(field, name)?))
}

/// Likewise for a `..batch`.
pub fn set_rest<S: Integers>(
    sizes: &mut Sizes<'_>,
    field: Option<&S>,
    name: &'static str,
) -> Result<(), Error> {
    field.map_or(Ok(()), |field| sizes.set_rest(name, field.read(name)?.as_ref()))
}

#[allow(drop_bounds, reason = "the impl itself is what keeps a field from moving out")]
impl<T: Drop> Probe<T> {
    pub const DROPPING: PhantomData<T> = PhantomData;
}

// Without the feature these two write nothing, and `check::has_python_feature` says why.
#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_record_from_py {
    ($($type:tt)*) => {};
}

#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_record_into_py {
    ($($type:tt)*) => {};
}

/// `Arg` takes any record. One with `python` is an argument by itself.
#[cfg(feature = "python")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_record_from_py {
    ([$($generics:tt)*] [$($name:tt)*] [$($predicates:tt)*]) => {
        #[automatically_derived]
        impl<$($generics)*> $crate::__private::python::FromArrays for $($name)* where $($predicates)* {
            fn from_arrays(
                __object: &$crate::__private::python::pyo3::Bound<'_, $crate::__private::python::pyo3::PyAny>,
            ) -> $crate::__private::python::pyo3::PyResult<Self> {
                $crate::__private::python::extract_record(__object)
            }
        }
    };
    ([$($generics:tt)*] [$($name:tt)*] [$($predicates:tt)*] python) => {
        $crate::__impl_record_from_py!([$($generics)*] [$($name)*] [$($predicates)*]);

        #[automatically_derived]
        impl<'__a, '__py, $($generics)*> $crate::__private::python::pyo3::FromPyObject<'__a, '__py> for $($name)*
        where
            $($predicates)*
        {
            type Error = $crate::__private::python::pyo3::PyErr;

            $crate::__if_stubs! {
                const INPUT_TYPE: $crate::python::stubs::PyStaticExpr = $crate::python::stubs::ANY;
            }

            fn extract(
                __object: $crate::__private::python::pyo3::Borrowed<'__a, '__py, $crate::__private::python::pyo3::PyAny>,
            ) -> $crate::__private::python::pyo3::PyResult<Self> {
                $crate::__private::python::extract_record(&__object)
            }
        }
    };
}

/// The wrappers take any record. One with `python` is a result by itself.
#[cfg(feature = "python")]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_record_into_py {
    ([$($generics:tt)*] [$($name:tt)*] [$($predicates:tt)*]) => {
        #[automatically_derived]
        impl<$($generics)*> $crate::__private::python::IntoArrays for $($name)* where $($predicates)* {
            fn into_arrays(
                self,
                __py: $crate::__private::python::pyo3::Python<'_>,
                __framework: $crate::python::Framework,
            ) -> $crate::__private::python::pyo3::PyResult<$crate::__private::python::pyo3::Bound<'_, $crate::__private::python::pyo3::PyAny>> {
                $crate::__private::record::into_dict(__py, self, __framework).map($crate::__private::python::pyo3::Bound::into_any)
            }
        }
    };
    ([$($generics:tt)*] [$($name:tt)*] [$($predicates:tt)*] python) => {
        $crate::__impl_record_into_py!([$($generics)*] [$($name)*] [$($predicates)*]);

        #[automatically_derived]
        impl<'__py, $($generics)*> $crate::__private::python::pyo3::IntoPyObject<'__py> for $($name)*
        where
            $($predicates)*
        {
            type Target = $crate::__private::python::pyo3::types::PyDict;
            type Output = $crate::__private::python::pyo3::Bound<'__py, $crate::__private::python::pyo3::types::PyDict>;
            type Error = $crate::__private::python::pyo3::PyErr;

            $crate::__if_stubs! {
                const OUTPUT_TYPE: $crate::python::stubs::PyStaticExpr = $crate::python::stubs::DICT;
            }

            fn into_pyobject(
                self,
                __py: $crate::__private::python::pyo3::Python<'__py>,
            ) -> $crate::__private::python::pyo3::PyResult<$crate::__private::python::pyo3::Bound<'__py, $crate::__private::python::pyo3::types::PyDict>> {
                $crate::__private::record::into_plain_dict(__py, self)
            }
        }
    };
}
