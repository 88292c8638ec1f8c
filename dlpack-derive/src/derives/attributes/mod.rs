//! Reads the options of every macro, and keeps their tokens, so that errors can point at them.
//! Only mistakes within one option are found here.
//!
//! `options` is the one parser. A place that takes options declares its keys with `keys!`, and
//! says in one `match` how each is read: see `field`.

mod field;
mod foreign;
mod key;
mod on_type;
mod options;

pub use field::{FieldOptions, Role};
pub use key::Key;
pub(crate) use key::keys;
pub use on_type::{DTYPE_IS_A_VALUE, Sizes, TypeKey, TypeOptions, device, sizes};
pub use options::{Options, Setting, Written};
