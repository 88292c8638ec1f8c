mod ends;
mod list;
mod spelling;
mod tokens;

pub use ends::{Ends, constant, default_value};
pub use list::{after_dots, first_fault, split};
pub use spelling::*;
pub use tokens::*;
