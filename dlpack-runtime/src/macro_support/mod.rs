//! What generated code calls. None of it is public API, and no use of it can be unsound.

pub use crate::convert::{
    Access, Adopt, Axis, CopyIn, Description, Facts, Failure, FromIntegers, Importable, Incoming,
    Integer, Integers, Method, Overrides, Plan, Rank, Spec, Storage, Unit, Variants, as_dlpack,
    as_dlpack_mut, device_of, dtype_of, from_dlpack, integer, into_dlpack,
};
#[cfg(feature = "python")]
pub use crate::python::support as python;
pub use crate::tensor::{Loan, Region};
pub use crate::value::element::Plain;
pub use crate::value::{ItemAxes, Order};
pub use crate::{__impl_from_py as impl_from_py, __impl_into_py as impl_into_py};
pub use bytemuck;

#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_from_py {
    ($($type:tt)*) => {
        ::core::compile_error!("`#[dlpack(python)]` needs the feature `python` of dlpack-runtime");
    };
}

#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_into_py {
    ($($type:tt)*) => {
        ::core::compile_error!("`#[dlpack(python)]` needs the feature `python` of dlpack-runtime");
    };
}
