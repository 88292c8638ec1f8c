//! Work on plain tokens. Expressions are never parsed into trees, which would need syn's `full`
//! feature and so lengthen every user's build: they are delimited here, and rustc judges them.

mod list;
mod tokens;

pub use list::{after_dots, first_fault, split};
pub use tokens::{
    Ends, bare_names, is_punct, keep_precedence, mentions, rewrite, sole, takes_self, trees,
    uses_question_mark,
};
