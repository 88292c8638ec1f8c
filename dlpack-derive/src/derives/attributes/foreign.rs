//! What other libraries have and this one lacks, and what does its job here.

use crate::derives::syntax::{is_punct, trees};
use proc_macro2::{TokenStream, TokenTree};

/// What to say of an option that has no counterpart of its own.
pub fn option(word: &str) -> Option<String> {
    let remedy = match word {
        "transparent" => {
            "remove it, and put `#[dlpack(data)]` on the field: a struct around a tensor type is \
             that tensor, and one around flat storage needs only `shape = [_]`"
        }
        "with" | "serialize_with" | "deserialize_with" | "getter" => {
            "remove it and the field's role, and call the function on the type, as in \
             `#[dlpack(data = function(&self.field))]`. An import converts with `from = Raw`"
        }
        "remote" => {
            "derive on a struct that holds the other crate's type, and reach into it, as in \
             `#[dlpack(data = self.0.as_slice(), shape = self.0.dims())]`"
        }
        "into" => {
            "an export converts nothing, so derive `IntoDlpack` only on the other type, and call \
             `Other::from(value).into_dlpack()`"
        }
        "ndim" | "rank" => {
            "remove it, and fix the rank with an array as the `shape` field, such as `[usize; 2]`, \
             or with an entry for each axis in `shape = [...]`"
        }
        "mut" | "mutable" | "writable" | "writeable" => {
            "remove it, and make the data a `BufferMut<T>`, which Rust may write to"
        }
        "axis" | "dim" | "len" => {
            "remove it, and list the fields in order on the type, as in \
             `#[dlpack(shape = [height, width])]`"
        }
        _ => return None,
    };
    Some(format!("there is no option `{word}`; {remedy}"))
}

/// What to say of a list entry in another language's notation. None of these is an integer in Rust.
pub fn entry(entry: &TokenStream) -> Option<String> {
    let all = |trees: &[TokenTree], c| trees.iter().all(|tree| is_punct(tree, c));
    Some(match trees(entry).as_slice() {
        [one] if "*?:".chars().any(|c| is_punct(one, c)) => {
            "write `_` for an axis of any size".into()
        }
        dots @ [_, _, _] if all(dots, '.') => "write `..` for any number of axes".into(),
        [TokenTree::Literal(text)] if text.to_string().starts_with('"') => {
            format!("a name takes no quotes; write `{}`", text.to_string().trim_matches('"'))
        }
        [first, TokenTree::Ident(x), second, ..]
            if x == "x" && is_operand(first) && is_operand(second) =>
        {
            format!("commas separate the axes; write `{first}, {second}`")
        }
        [TokenTree::Ident(_), equals, value] if is_punct(equals, '=') || is_punct(equals, ':') => {
            format!("a fixed size takes no name; write `{value}` alone")
        }
        _ => return None,
    })
}

fn is_operand(tree: &TokenTree) -> bool {
    match tree {
        TokenTree::Ident(word) => !["as", "if", "match"].iter().any(|keyword| word == keyword),
        other => matches!(other, TokenTree::Literal(_)),
    }
}

/// What to say of a device's name in another library.
pub fn device(name: &str) -> Option<&'static str> {
    Some(match name.to_lowercase().as_str() {
        "gpu" => "write its kind, such as \"cuda\", \"rocm\" or \"metal\"",
        "hip" => "write \"rocm\"",
        "mps" => "write \"metal\"",
        "host" => "write \"cpu\"",
        _ => return None,
    })
}
