//! The grammar that the options of every macro share: `key` and `key = value`, with commas between.

use super::{Key, TypeKey};
use crate::derives::errors::Errors;
use crate::derives::syntax::{first_fault, is_punct, keep_precedence, sole, split, trees};
use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::Parse;
use syn::{Attribute, Lit, LitStr, Meta};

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

/// The options of one place, as they were written.
#[derive(Default)]
pub struct Options {
    /// Each key, and the tokens after it.
    entries: Vec<Setting<Vec<TokenTree>>>,
    /// An option was unreadable.
    lost: bool,
}

impl Options {
    /// The options of every `#[dlpack(...)]` among `attributes`.
    pub fn among(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for attribute in attributes.iter().filter(|a| a.path().is_ident("dlpack")) {
            if let Meta::List(list) = &attribute.meta {
                options.add(list.tokens.clone(), errors);
            } else {
                errors.at(attribute, "expected options in parentheses: `#[dlpack(...)]`");
                options.lost = true;
            }
        }
        options
    }

    /// Adds what stands in the parentheses of one attribute.
    pub fn add(&mut self, list: TokenStream, errors: &mut Errors) {
        // In a type, as in `from = Raw<A, B>`, a comma between angles does not end the option.
        for entry in split(list, &[TypeKey::From.name(), TypeKey::TryFrom.name()]) {
            let mut rest = trees(&entry).into_iter();
            let Some(TokenTree::Ident(key)) = rest.next() else {
                errors.at(entry, "expected the name of an option, such as `data` or `shape`");
                self.lost = true;
                continue;
            };
            if self.keys().any(|seen| *seen == key) {
                errors.at(&key, format!("`{key}` is given twice; remove one"));
            } else {
                self.entries.push(Setting { key, value: rest.collect() });
            }
        }
    }

    pub fn keys(&self) -> impl Iterator<Item = &Ident> {
        self.entries.iter().map(|entry| &entry.key)
    }

    /// Takes out the options whose keys are not fixed words, such as `T = [f32, f64]`. `example`
    /// shows how they are written.
    #[cfg(feature = "function")]
    pub fn remove(
        &mut self,
        example: &'static str,
        wanted: impl Fn(&Ident) -> bool,
    ) -> Vec<Written> {
        let (removed, kept): (Vec<_>, _) =
            self.entries.drain(..).partition(|entry| wanted(&entry.key));
        self.entries = kept;
        removed
            .into_iter()
            .map(|Setting { key, value }| Written { key, example, rest: value })
            .collect()
    }

    /// Gives `set` each option that is a `K`, and reports any other in the words of `unknown`.
    /// `set` gives `None` for what it could not read. Returns whether any option was lost.
    pub fn read<K: Key>(
        self,
        errors: &mut Errors,
        unknown: impl Fn(&str) -> String,
        mut set: impl FnMut(K, &Written, &mut Errors) -> Option<()>,
    ) -> bool {
        let mut lost = self.lost;
        for Setting { key, value: rest } in self.entries {
            let word = key.to_string();
            if let Some(known) = K::named(&word) {
                let option = Written { key, example: known.example(), rest };
                lost |= set(known, &option, errors).is_none();
            } else {
                errors.at(key, unknown(&word));
                lost = true;
            }
        }
        lost
    }
}

/// An option whose key is known, and whose value is yet to be read.
pub struct Written {
    pub key: Ident,
    example: &'static str,
    rest: Vec<TokenTree>,
}

impl Written {
    /// Reads `key` alone into `flag`. It is set even when more follows.
    pub fn flag(&self, flag: &mut Option<Ident>, errors: &mut Errors) -> Option<()> {
        *flag = Some(self.key.clone());
        self.alone(errors)
    }

    /// Checks that nothing follows the key.
    pub fn alone(&self, errors: &mut Errors) -> Option<()> {
        let Self { key, rest, .. } = self;
        match rest.first() {
            None => return Some(()),
            Some(next @ TokenTree::Ident(_)) => errors.at(next, "expected a `,` before this"),
            Some(_) => errors
                .at(quote!(#(#rest)*), format!("`{key}` takes no value here; write `{key}` alone")),
        }
        None
    }

    /// What follows the `=`, if anything does.
    pub fn assigned(&self) -> Option<TokenStream> {
        let [equals, value @ ..] = self.rest.as_slice() else { return None };
        (is_punct(equals, '=') && !value.is_empty()).then(|| quote!(#(#value)*))
    }

    /// Likewise, where something must.
    pub fn value(&self, errors: &mut Errors) -> Option<TokenStream> {
        let (Self { key, example, .. }, value) = (self, self.assigned());
        if value.is_none() {
            errors.at(key, format!("`{key}` needs a value here, as in `{example}`"));
        }
        value
    }

    pub fn with<T>(&self, value: T) -> Setting<T> {
        Setting { key: self.key.clone(), value }
    }

    /// Reads `key = expression`.
    pub fn expression(&self, errors: &mut Errors) -> Option<Setting<TokenStream>> {
        let value = self.value(errors)?;
        well_formed(&value, errors).then(|| self.with(keep_precedence(&value)))
    }

    /// Reads `key = expression`, or `key` alone.
    pub fn optional_expression(&self, errors: &mut Errors) -> Setting<Option<TokenStream>> {
        let given = if self.rest.is_empty() { None } else { self.expression(errors) };
        self.with(given.map(|given| given.value))
    }

    /// Reads `key = expression`, where a string cannot be meant.
    pub fn code(&self, errors: &mut Errors) -> Option<Setting<TokenStream>> {
        self.expression(errors).filter(|setting| self.unquoted(&setting.value, errors))
    }

    /// Reads `key = Type` or `key = path`.
    pub fn parsed<T: Parse>(&self, errors: &mut Errors) -> Option<Setting<T>> {
        let value = self.value(errors).filter(|value| self.unquoted(value, errors))?;
        let parsed = syn::parse2(value.clone());
        if parsed.is_err() {
            errors.at(value, format!("expected a name, as in `{}`", self.example));
        }
        Some(self.with(parsed.ok()?))
    }

    /// Reads `key = "text"`.
    pub fn text(&self, errors: &mut Errors) -> Option<Setting<LitStr>> {
        let value = self.value(errors)?;
        let text = as_text(&value);
        if text.is_none() {
            errors.at(value, format!("expected a string, as in `{}`", self.example));
        }
        Some(self.with(text?))
    }

    fn unquoted(&self, value: &TokenStream, errors: &mut Errors) -> bool {
        let Some(text) = as_text(value) else { return true };
        let key = &self.key;
        errors.at(value, format!("`{key}` takes no quotes; write `{key} = {}`", text.value()));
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

pub fn as_text(tokens: &TokenStream) -> Option<LitStr> {
    match syn::parse2(sole(tokens)?.into_token_stream()) {
        Ok(Lit::Str(text)) => Some(text),
        _ => None,
    }
}
