//! The grammar that every `#[dlpack(...)]` shares: `key` and `key = value`, with commas between.

use crate::derives::errors::{Errors, listed, nearest};
use crate::derives::syntax::{first_fault, is_punct, keep_precedence, sole, split, trees};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::parse::Parse;
use syn::{Attribute, Lit, LitStr, Meta};

/// An option that one place accepts.
pub struct Known {
    pub key: &'static str,
    /// How it is written, for messages.
    pub example: &'static str,
}

/// An option with its value read.
pub struct Setting<T> {
    pub key: Ident,
    pub value: T,
}

impl<T> Setting<T> {
    pub fn parts(&self) -> (&Ident, &T) {
        (&self.key, &self.value)
    }
}

/// An option as it was written.
pub struct Written {
    pub key: Ident,
    rest: Vec<TokenTree>,
}

/// The options of every `#[dlpack(...)]` among `attributes`. Sets `lost` if one is unreadable.
pub fn written(attributes: &[Attribute], lost: &mut bool, errors: &mut Errors) -> Vec<Written> {
    let mut options: Vec<Written> = Vec::new();
    for attribute in attributes.iter().filter(|a| a.path().is_ident("dlpack")) {
        let Meta::List(list) = &attribute.meta else {
            errors.at(attribute, "expected options in parentheses: `#[dlpack(...)]`");
            *lost = true;
            continue;
        };
        for entry in split(list.tokens.clone(), &["from"]) {
            let mut rest = trees(&entry).into_iter();
            match rest.next() {
                Some(TokenTree::Ident(key)) if options.iter().any(|seen| seen.key == key) => {
                    errors.at(&key, format!("`{key}` is given twice; remove one"));
                }
                Some(TokenTree::Ident(key)) => options.push(Written { key, rest: rest.collect() }),
                _ => {
                    errors.at(entry, "expected the name of an option, such as `data` or `shape`");
                    *lost = true;
                }
            }
        }
    }
    options
}

/// The names of the options among `attributes`, for places that take none.
pub fn keys(attributes: &[Attribute], errors: &mut Errors) -> Vec<Ident> {
    let options = written(attributes, &mut false, errors);
    options.into_iter().map(|option| option.key).collect()
}

impl Written {
    /// Reports a key that `here` lacks. It may belong in the `other` place, called `place`.
    pub fn unknown(&self, here: &[Known], other: &[Known], place: &str, errors: &mut Errors) {
        let key = self.key.to_string();
        let names = || here.iter().map(|known| known.key);
        let message = if let Some(known) = other.iter().find(|known| known.key == key) {
            format!("`{key}` belongs on {place}: move `#[dlpack({})]` there", known.example)
        } else if let Some(near) = nearest(&key, names()).or_else(|| synonym(&key, here)) {
            format!("unknown option `{key}`; did you mean `{near}`?")
        } else {
            format!("unknown option `{key}`; expected one of {}", listed(names()))
        };
        errors.at(&self.key, message);
    }

    pub fn has_value(&self) -> bool {
        !self.rest.is_empty()
    }

    /// Reads `key` alone. It is still taken as set when more follows.
    pub fn flag(&self, errors: &mut Errors) -> Ident {
        let key = &self.key;
        match self.rest.first() {
            None => {}
            Some(next @ TokenTree::Ident(_)) => errors.at(next, "expected a `,` before this"),
            Some(_) => errors.at(
                self.rest.iter().cloned().collect::<TokenStream>(),
                format!("`{key}` takes no value here; write `{key}` alone"),
            ),
        }
        key.clone()
    }

    /// What follows the `=`.
    fn value(&self, known: &Known, errors: &mut Errors) -> Option<TokenStream> {
        match self.rest.as_slice() {
            [equals, value @ ..] if is_punct(equals, '=') && !value.is_empty() => {
                Some(value.iter().cloned().collect())
            }
            _ => {
                let Known { key, example } = known;
                errors.at(&self.key, format!("`{key}` needs a value here, as in `{example}`"));
                None
            }
        }
    }

    pub fn with<T>(&self, value: T) -> Setting<T> {
        Setting { key: self.key.clone(), value }
    }

    /// Reads `key = expression`.
    pub fn expression(&self, known: &Known, errors: &mut Errors) -> Option<Setting<TokenStream>> {
        let value = self.value(known, errors)?;
        well_formed(&value, errors).then(|| self.with(keep_precedence(&value)))
    }

    /// Reads `key = expression`, where a string cannot be meant.
    pub fn code(&self, known: &Known, errors: &mut Errors) -> Option<Setting<TokenStream>> {
        self.expression(known, errors).filter(|setting| self.unquoted(&setting.value, errors))
    }

    /// Reads `key = Type` or `key = path`.
    pub fn parsed<T: Parse>(&self, known: &Known, errors: &mut Errors) -> Option<Setting<T>> {
        let value = self.value(known, errors).filter(|value| self.unquoted(value, errors))?;
        let parsed = syn::parse2(value.clone());
        if parsed.is_err() {
            errors.at(value, format!("expected a name, as in `{}`", known.example));
        }
        Some(self.with(parsed.ok()?))
    }

    /// Reads `key = "text"`.
    pub fn text(&self, known: &Known, errors: &mut Errors) -> Option<Setting<LitStr>> {
        let value = self.value(known, errors)?;
        let text = as_text(&value);
        if text.is_none() {
            errors.at(value, format!("expected a string, as in `{}`", known.example));
        }
        Some(self.with(text?))
    }

    fn unquoted(&self, value: &TokenStream, errors: &mut Errors) -> bool {
        let Some(text) = as_text(value) else { return true };
        let key = &self.key;
        let message = if key == "dtype" {
            "`dtype` takes an expression, not a string; write a value such as `DataType::F32`"
                .into()
        } else {
            format!("`{key}` takes no quotes; write `{key} = {}`", text.value())
        };
        errors.at(value, message);
        false
    }
}

pub fn well_formed(expression: &TokenStream, errors: &mut Errors) -> bool {
    let fault = first_fault(expression);
    if let Some((tree, message)) = &fault {
        errors.at(tree, message);
    }
    fault.is_none()
}

fn as_text(tokens: &TokenStream) -> Option<LitStr> {
    match syn::parse2(sole(tokens)?.into_token_stream()) {
        Ok(Lit::Str(text)) => Some(text),
        _ => None,
    }
}

/// The option that another library's word stands for.
fn synonym(word: &str, here: &[Known]) -> Option<&'static str> {
    let key = match word {
        "skip" | "ignore" => "default",
        "dims" | "size" | "sizes" => "shape",
        "buffer" | "storage" => "data",
        "layout" => "order",
        "validate" => "check",
        "try_from" => "from",
        "pyo3" => "python",
        _ => return None,
    };
    here.iter().any(|known| known.key == key).then_some(key)
}
