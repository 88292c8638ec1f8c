//! The shape lists of a record or a function, whose names are shared between its tensors.
//!
//! Unlike those of a tensor type, a name here needs no field, and an entry may be arithmetic.

mod entry;

pub use entry::Size;

use super::attributes::{Setting, Sizes};
use super::errors::{Errors, nearest};
use proc_macro2::{Group, Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;

/// The `shape = [...]` of one member or parameter.
pub struct SharedList {
    pub brackets: Group,
    /// Each entry as it was written, and as it was understood.
    pub entries: Vec<(TokenStream, Size)>,
}

impl SharedList {
    /// Gives `None` if an entry was unreadable.
    pub fn parse(setting: Setting<Sizes>, errors: &mut Errors) -> Option<Self> {
        let (brackets, entries) = match setting.value {
            Sizes::List(brackets, entries) => (brackets, entries),
            Sizes::Whole(value) => {
                errors.at(value, "expected a list of sizes, as in `shape = [n, 4]`");
                return None;
            }
        };
        let mut list = Self { brackets, entries: Vec::new() };
        for tokens in &entries {
            if let Some(size) = Size::parse(tokens, errors) {
                list.entries.push((tokens.clone(), size));
            }
        }
        if list.entries.len() < entries.len() {
            return None;
        }
        let is_rest = |(_, size): &&(_, Size)| matches!(size, Size::Rest(_));
        for (tokens, _) in list.entries.iter().filter(is_rest).skip(1) {
            errors.at(tokens, TWO_RESTS);
        }
        for (tokens, size) in list.entries.iter().rev().skip(1) {
            if matches!(size, Size::Element) {
                errors.at(tokens, EARLY_ELEMENT);
            }
        }
        Some(list)
    }

    pub fn sizes(&self) -> impl Iterator<Item = &Size> {
        self.entries.iter().map(|(_, size)| size)
    }

    /// Whether a tensor with this list gives `name` a value.
    pub fn binds(&self, name: &Ident) -> bool {
        self.sizes().filter_map(Size::binds).any(|bound| is_same(bound, name))
    }
}

pub const TWO_RESTS: &str = "nothing says where one run of axes ends and the next begins; \
    keep one entry with `..`, and list the other axes one by one";
pub const EARLY_ELEMENT: &str =
    "an element's axes come last; move `..element` to the end of the list";

pub fn is_same(a: &Ident, b: &Ident) -> bool {
    a.unraw() == b.unraw()
}

/// Every use of a name in the lists of one record or function.
#[derive(Default)]
pub struct Names {
    /// The name, and whether it follows dots.
    uses: Vec<(Ident, bool)>,
    /// The first use of each name, in the order of their slots in the runtime.
    pub distinct: Vec<Ident>,
}

impl Names {
    pub fn add(&mut self, list: &SharedList) {
        for size in list.sizes() {
            for name in size.names() {
                if self.slot(name).is_none() {
                    self.distinct.push(name.clone());
                }
                self.uses.push((name.clone(), matches!(size, Size::Rest(_))));
            }
        }
    }

    pub fn slot(&self, name: &Ident) -> Option<usize> {
        self.distinct.iter().position(|known| is_same(known, name))
    }

    /// Whether the name is written as `..name`.
    pub fn is_rest(&self, name: &Ident) -> bool {
        self.uses.iter().any(|(known, is_rest)| *is_rest && is_same(known, name))
    }

    /// A list as a `&[Axis]`.
    pub fn axes(&self, list: &SharedList) -> TokenStream {
        let axes = list.sizes().map(|size| size.axis(&|name| self.slot(name).unwrap_or_default()));
        quote!(&[#(#axes),*])
    }

    /// Reports each name that is used once and is not `declared`, as a field or a parameter, and each
    /// that stands both for one size and for several. `declaration` is "field" or "parameter".
    pub fn check(&self, declared: &[&Ident], declaration: &str, errors: &mut Errors) {
        for name in &self.distinct {
            let uses: Vec<_> = self.uses.iter().filter(|(other, _)| is_same(other, name)).collect();
            let is_rest = uses[0].1;
            if let Some((other, _)) = uses.iter().find(|(_, other)| *other != is_rest) {
                let message = format!(
                    "`{name}` cannot be one size here and several there; rename one of them"
                );
                errors.at(other, message);
            } else if uses.len() == 1 && !declared.iter().any(|known| is_same(known, name)) {
                let others = declared
                    .iter()
                    .copied()
                    .chain(&self.distinct)
                    .filter(|other| !is_same(other, name));
                let any = if is_rest { "`..` alone for any axes" } else { "`_` for any size" };
                let remedy = match nearest(&name.to_string(), others.map(Ident::to_string)) {
                    Some(near) => format!("did you mean `{near}`? Otherwise write {any}"),
                    None => format!("write {any}, or add a {declaration} `{name}`"),
                };
                errors.at(
                    name,
                    format!("`{name}` is used once, so it is compared with nothing; {remedy}"),
                );
            }
        }
    }
}
