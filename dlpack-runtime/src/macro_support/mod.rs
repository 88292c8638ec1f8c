//! What generated code calls. None of it is public API, and no use of it can be unsound.
//!
//! Generated code imports this module as `__dlpack` and names nothing else, so the parts of `core`
//! that it needs are here too.

mod calls;
pub mod check;
#[cfg(feature = "function")]
mod function;
#[cfg(feature = "function")]
mod function_checks;
#[cfg(feature = "function")]
mod function_scalars;
#[cfg(feature = "function")]
mod libraries;
mod probes;
#[cfg(feature = "python")]
pub mod python;
pub mod record;
mod record_checks;
mod unfit;

pub use alloc::string::ToString;
pub use bytemuck;
pub use core::clone::Clone;
pub use core::convert::{AsRef, From, TryFrom, TryInto};
pub use core::default::Default;
pub use core::fmt::Display;
pub use core::marker::{PhantomData, Send, Sync};
pub use core::mem::{size_of, size_of_val};
pub use core::option::Option::{None, Some};
pub use core::primitive::{bool, f32, i64, i128, u8};
pub use core::result::Result::{Err, Ok};

pub use crate::convert::export::{
    AsDlpack, AsDlpackMut, IntoDlpack, Metadata, Overrides, Storage, as_dlpack, as_dlpack_mut,
    into_dlpack,
};
pub use crate::convert::import::{
    Adopt, CopyIn, Fill, FromDlpack, Importable, Incoming, Source, Variants, adopt_variant,
    adopt_whole, copy_variant, from_dlpack, no_variant,
};
pub use crate::convert::{
    Container, Failure, FromIntegers, Integer, Integers, device_of, dtype_of, integer, integers,
};
pub use crate::signature::{Access, Axis, Operator, Signature, Sizes, Text};
pub use crate::tensor::{Loan, ManagedTensor, Region, TensorView, TensorViewMut};
pub use crate::value::element::Plain;
pub use crate::value::{DataType, Device, Element, ElementAxes};
pub use crate::{__impl_from_py as impl_from_py, __impl_into_py as impl_into_py, ffi};
pub use calls::*;
#[cfg(feature = "function")]
pub use function::*;
pub use probes::*;

// Without the feature these two write nothing, and `check::has_python_feature` says why.
#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_from_py {
    ($($type:tt)*) => {};
}

#[cfg(not(feature = "python"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __impl_into_py {
    ($($type:tt)*) => {};
}
