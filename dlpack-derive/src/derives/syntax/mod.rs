//! Work on plain tokens. Expressions are never parsed into trees, which would need syn's `full`
//! feature and so lengthen every user's build: they are delimited here, and rustc judges them.

mod ends;
mod list;
mod spelling;
mod tokens;

pub use ends::{Ends, constant, default_value};
pub use list::{after_dots, first_fault, split};
pub use spelling::*;
pub use tokens::*;
