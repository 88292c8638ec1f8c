//! The conversion traits, and the logic that turns a type's fields into a tensor and back.

mod container;
mod device_slices;
pub(crate) mod export;
mod fields;
pub(crate) mod import;
mod raw_parts;
mod shared;
pub(crate) mod strided;

pub use container::Container;
pub(crate) use fields::narrow;
pub use fields::{
    Failure, FromIntegers, Integer, Integers, device_of, dtype_of, integer, integers,
};

/// Keeps a public trait from being implemented outside this crate.
mod sealed {
    pub trait Sealed {}
}
