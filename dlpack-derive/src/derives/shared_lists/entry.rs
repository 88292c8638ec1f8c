//! One entry of a shared list, with its arithmetic parsed.

use crate::derives::errors::Errors;
use crate::derives::syntax::{after_dots, constant, is_punct, sole, takes_self, trees};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::quote;
use syn::ext::IdentExt;

pub enum Size {
    /// `_`
    Any,
    /// An expression that names no size.
    Constant(TokenStream),
    Name(Ident),
    /// `..batch`, or with no name `..`
    Rest(Option<Ident>),
    /// `..element`
    Element,
    /// One of `+ - * /`, and its operands.
    Formula(char, Box<[Size; 2]>),
}

impl Size {
    pub fn parse(tokens: &TokenStream, errors: &mut Errors) -> Option<Self> {
        if takes_self(tokens) {
            errors.at(tokens, "here a list names sizes, and takes no `self`; write the name alone");
            return None;
        }
        let Some(rest) = after_dots(tokens) else {
            return match sole(tokens) {
                Some(TokenTree::Ident(word)) if word == "_" => Some(Self::Any),
                _ => arithmetic(&trees(tokens), errors),
            };
        };
        match sole(&rest) {
            None if rest.is_empty() => Some(Self::Rest(None)),
            Some(TokenTree::Ident(word)) if word == "element" => Some(Self::Element),
            Some(TokenTree::Ident(word)) if is_name(&word) => Some(Self::Rest(Some(word))),
            _ => {
                errors.at(rest, "expected a name in lower case after the dots, as in `..batch`");
                None
            }
        }
    }

    /// Every name, from left to right.
    pub fn names(&self) -> Vec<&Ident> {
        match self {
            Self::Name(name) | Self::Rest(Some(name)) => vec![name],
            Self::Formula(_, operands) => [operands[0].names(), operands[1].names()].concat(),
            Self::Any | Self::Constant(_) | Self::Rest(None) | Self::Element => Vec::new(),
        }
    }

    /// The name to which a tensor's size here gives a value.
    pub fn binds(&self) -> Option<&Ident> {
        match self {
            Self::Name(name) | Self::Rest(Some(name)) => Some(name),
            Self::Formula('+' | '*', operands) => match &**operands {
                [Self::Name(name), Self::Constant(_)] | [Self::Constant(_), Self::Name(name)] => {
                    Some(name)
                }
                _ => None,
            },
            _ => None,
        }
    }

    /// The entry as an `Axis`. `slot` numbers the names.
    pub fn axis(&self, slot: &impl Fn(&Ident) -> usize) -> TokenStream {
        let axis = match self {
            Self::Any => quote!(Any),
            Self::Element => quote!(Element),
            Self::Constant(value) => {
                let value = constant(value);
                quote!(Fixed(#value as __dlpack::i64))
            }
            Self::Name(name) => {
                let (text, slot) = (name.unraw().to_string(), slot(name));
                quote!(Name(#text, #slot))
            }
            Self::Rest(name) => {
                let text = name.as_ref().map(|name| name.unraw().to_string()).unwrap_or_default();
                quote!(Rest(#text))
            }
            Self::Formula(operator, operands) => {
                let operator = match operator {
                    '+' => quote!(Add),
                    '-' => quote!(Subtract),
                    '*' => quote!(Multiply),
                    _ => quote!(Divide),
                };
                let [left, right] = operands.each_ref().map(|operand| operand.axis(slot));
                quote!(Formula(__dlpack::Operator::#operator, &const { #left }, &const { #right }))
            }
        };
        quote!(__dlpack::Axis::#axis)
    }
}

/// A name with a capital is a constant.
fn is_name(word: &Ident) -> bool {
    word != "_" && !word.to_string().chars().any(char::is_uppercase)
}

/// Splits at the operator that applies last. A part with no name stays one Rust expression.
fn arithmetic(trees: &[TokenTree], errors: &mut Errors) -> Option<Size> {
    let whole = || quote!(#(#trees)*);
    let is_binary = |at: usize| at > 0 && at + 1 < trees.len() && ends_operand(&trees[at - 1]);
    let last_of = |operators: [char; 2]| {
        let mut places = (0..trees.len()).rev().filter(|&at| is_binary(at));
        places.find_map(|at| Some((at, operators.into_iter().find(|&c| is_punct(&trees[at], c))?)))
    };
    if let Some((at, operator)) = last_of(['+', '-']).or_else(|| last_of(['*', '/'])) {
        let (left, right) =
            (arithmetic(&trees[..at], errors), arithmetic(&trees[at + 1..], errors));
        return Some(match [left?, right?] {
            [Size::Constant(left), Size::Constant(right)] => {
                let operator = &trees[at];
                Size::Constant(quote!(#left #operator #right))
            }
            operands => Size::Formula(operator, Box::new(operands)),
        });
    }
    match trees {
        [TokenTree::Ident(word)] if is_name(word) => return Some(Size::Name(word.clone())),
        [TokenTree::Group(group)]
            if matches!(group.delimiter(), Delimiter::Parenthesis | Delimiter::None) =>
        {
            return Some(match arithmetic(&self::trees(&group.stream()), errors)? {
                Size::Constant(_) => Size::Constant(whole()),
                size => size,
            });
        }
        _ => {}
    }
    if trees.is_empty() || (0..trees.len()).any(|at| is_variable(trees, at)) {
        errors.at(whole(), "a list computes only with `+`, `-`, `*` and `/`, over names and constants; write `_` here, and check the size yourself");
        return None;
    }
    Some(Size::Constant(whole()))
}

fn ends_operand(tree: &TokenTree) -> bool {
    !matches!(tree, TokenTree::Punct(punct) if punct.as_char() != '>')
}

/// Whether the tree at `at` is `_`, or a name that is no part of a path, a call or a cast.
fn is_variable(trees: &[TokenTree], at: usize) -> bool {
    let TokenTree::Ident(word) = &trees[at] else { return false };
    let (before, after) = (at.checked_sub(1).map(|at| &trees[at]), trees.get(at + 1));
    let is_led = before.is_some_and(|tree| {
        matches!(tree, TokenTree::Ident(_)) || ".:<".chars().any(|c| is_punct(tree, c))
    });
    let leads = after.is_some_and(|tree| {
        matches!(tree, TokenTree::Group(_)) || ":!".chars().any(|c| is_punct(tree, c))
    });
    (word == "_" || is_name(word)) && word != "as" && !is_led && !leads
}
