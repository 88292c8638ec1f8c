//! Reads `#[dlpack(...)]` into options that keep their tokens, so that errors can point at them.
//! Only mistakes within one option are found here.

mod field;
mod on_type;
mod options;

pub use field::{FieldOptions, Role};
pub use on_type::{Sizes, TypeOptions};
pub use options::{Setting, keys};
