//! The derives, used as an outside crate would use them.

#![forbid(unsafe_code)]

mod builders;
mod checks;
mod copies;
mod elements;
mod enums;
mod expressions;
mod fields;
mod generics;
mod hostile;
mod inferred_sizes;
mod lists;
mod real_types;
mod round_trip;
mod storage;
mod strides;
mod views;
