//! A record from a mapping or from an object's attributes, and back as a flat dict.

mod export;
mod import;
mod names;

pub use export::{into_dict, into_plain_dict};
pub use import::extract_record;
