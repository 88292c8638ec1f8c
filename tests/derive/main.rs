//! The derives, used as an outside crate would use them.

#![forbid(unsafe_code)]

mod buffers;
mod builders;
mod casts;
mod checks;
mod copies;
mod device_data;
mod dynamic;
mod elements;
mod enums;
mod expressions;
mod fields;
mod generics;
mod hidden;
mod hostile;
mod inferred_sizes;
mod libraries;
mod lists;
mod many_axes;
mod messages;
mod real_types;
mod records;
mod round_trip;
mod shared;
mod spelling;
mod storage;
mod strides;
mod try_from;
mod views;
