//! What each role asks of a type.
//!
//! A generic type gets a bound. Any other, and generic data too, is named through an alias whose
//! constant argument checks it. If that check fails, rustc shows its message and takes the type as an
//! error, about whose uses it says nothing more. A plain trait error would come once for each use.

use super::{Job, generic_data};
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::{Entry, Field, Kind, Model, names_field};
use crate::derives::syntax::Ends;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Type;

/// What a type is used for.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Plays(Role),
    /// It is named in a list.
    Axis,
    /// It is what a variant holds, or the `Raw` of `from = Raw`.
    Tensor,
}

/// A type that a derive relies on, and the alias that checks it, if it needs one.
pub struct Requirement<'a> {
    ty: &'a Type,
    purpose: Purpose,
    alias: Option<Ident>,
}

/// The item that declares `alias`, which is sound only if the statements in `checks` pass.
pub fn declare(model: &Model, alias: &Ident, checks: TokenStream) -> TokenStream {
    let checks = model.freestanding(checks);
    quote!(type #alias = __dlpack::Checked<{ #checks; true }>;)
}

/// `ty`, or an error type if the checks behind `alias` fail.
pub fn through(alias: &Ident, ty: impl ToTokens) -> TokenStream {
    quote!(<#alias as __dlpack::Admits<#ty>>::Type)
}

/// Whether `ty` has each of `traits`, which are the names of a `Probe`'s constants, as arguments.
pub fn probes(ty: impl ToTokens, traits: TokenStream) -> TokenStream {
    let traits = traits.into_iter();
    quote!(#(__dlpack::Probe::<#ty>::#traits,)*)
}

/// Checks that `ty` can own a copy. `copy` is the word that asked for one.
pub fn can_copy(ty: &Type, copy: &Ident) -> TokenStream {
    let (traits, word) = (probes(ty, quote!(COPIES ADOPTS)), copy.to_string());
    Ends::of(copy).call(quote!(check::can_copy), quote!(#traits #word))
}

/// Whether `ty` is spelt as an integer, so that a check would only cost build time.
fn is_plain_integer(ty: &Type) -> bool {
    let names = ["usize", "isize", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];
    matches!(ty, Type::Path(ty) if names.iter().any(|name| ty.path.is_ident(name)))
}

/// Every type that `derive` relies on.
pub fn of<'a>(model: &'a Model, derive: Derive) -> Vec<Requirement<'a>> {
    let require = |name: String, ty: &'a Type, purpose| {
        let is_plain = match (purpose, ty) {
            (Purpose::Axis | Purpose::Plays(Role::Offset), _) => is_plain_integer(ty),
            (Purpose::Plays(Role::Shape | Role::Strides), Type::Array(array)) => {
                is_plain_integer(&array.elem)
            }
            _ => false,
        };
        let is_data = generic_data::field(model).is_some_and(|data| std::ptr::eq(data.ty(), ty));
        let alias =
            (is_data || !(is_plain || model.is_generic(ty))).then(|| format_ident!("__{name}"));
        Requirement { ty, purpose, alias }
    };
    if let (Derive::FromDlpack, Some(from)) = (derive, &model.options.from) {
        return vec![require("from".into(), &from.value, Purpose::Tensor)];
    }
    let mut requirements = Vec::new();
    for (index, field) in model.fields.iter().enumerate() {
        let is_rest = |entry: &Entry| entry.is_rest && entry.kind == Kind::Field(index);
        let purpose = match &field.options.role {
            // Fields that share a role have one error between them.
            Some(_) if model.shares_role(field) => continue,
            Some(role) => Purpose::Plays(role.value),
            None if model.entries().any(is_rest) => Purpose::Plays(Role::Shape),
            None if model.is_listed(index) => Purpose::Axis,
            None => continue,
        };
        requirements.push(require(format!("field_{index}"), field.ty(), purpose));
    }
    for (index, variant) in model.variants().unwrap_or_default().iter().enumerate() {
        if let Some(field) = variant.fields.iter().next() {
            requirements.push(require(format!("variant_{index}"), &field.ty, Purpose::Tensor));
        }
    }
    requirements
}

impl Job<'_> {
    /// How generated code names the type of a field, a variant or `from`.
    pub(super) fn checked(&self, ty: &Type) -> TokenStream {
        let requirement =
            self.requirements.iter().find(|requirement| std::ptr::eq(requirement.ty, ty));
        match requirement.and_then(|requirement| requirement.alias.as_ref()) {
            Some(alias) => through(alias, ty),
            None => ty.to_token_stream(),
        }
    }

    /// The bounds that the generic types need.
    pub(super) fn inferred_bounds(&self) -> TokenStream {
        let imports = self.derive == Derive::FromDlpack;
        let bound = |Requirement { ty, purpose, .. }: &Requirement| {
            let name = match (purpose, imports) {
                (Purpose::Plays(Role::Data) | Purpose::Tensor, false) => quote!(Storage),
                (Purpose::Plays(Role::Data) | Purpose::Tensor, true) => quote!(Importable),
                (Purpose::Plays(Role::Shape | Role::Strides), false) => quote!(Integers),
                (Purpose::Plays(Role::Shape | Role::Strides), true) => quote!(FromIntegers),
                (Purpose::Plays(Role::Offset) | Purpose::Axis, _) => quote!(Integer),
                (Purpose::Plays(Role::Device), false) => {
                    quote!(Clone + __dlpack::TryInto<__dlpack::Device>)
                }
                (Purpose::Plays(Role::Device), true) => quote!(TryFrom<__dlpack::Device>),
                (Purpose::Plays(Role::Dtype), false) => {
                    quote!(Clone + __dlpack::TryInto<__dlpack::DataType>)
                }
                (Purpose::Plays(Role::Dtype), true) => quote!(TryFrom<__dlpack::DataType>),
            };
            self.model.bound(self.checked(ty), quote!(__dlpack::#name))
        };
        let bounds = self.requirements.iter().map(bound);
        quote!(#(#bounds)*)
    }

    /// The items that declare the aliases.
    pub(super) fn aliases(&self) -> TokenStream {
        let alias = |requirement: &Requirement| {
            let alias = requirement.alias.as_ref()?;
            // rustc looks into an alias only where it is used, and a stub uses none.
            let used = (!self.valid).then(|| quote!(const _: #alias = __dlpack::Checked;));
            let declared = declare(self.model, alias, self.checks_of(requirement));
            Some(quote!(#declared #used))
        };
        let aliases = self.requirements.iter().map(alias);
        quote!(#(#aliases)*)
    }

    fn checks_of(&self, &Requirement { ty, purpose, .. }: &Requirement) -> TokenStream {
        let (at, imports) = (Ends::of(ty), self.derive == Derive::FromDlpack);
        let check = |name: TokenStream, traits| at.call(quote!(check::#name), probes(ty, traits));
        let model = self.model;
        let index = model.fields.iter().position(|field| std::ptr::eq(field.ty(), ty));
        let field = index.map(|index| &model.fields[index]);
        let is_size = index.is_some_and(|index| names_field(model.shape_entries(), index));
        match (purpose, imports) {
            _ if model.is_generic(ty) => {
                field.map(|data| self.generic_data_checks(data)).unwrap_or_default()
            }
            (Purpose::Axis, _) if is_size && model.rest().is_none() => {
                let (several, name) = (probes(ty, quote!(INTEGERS)), field.map(Field::spelling));
                let one = at.call(quote!(check::one_size), quote!(#several #name));
                let integer = check(quote!(integer), quote!(INTEGER));
                quote!(#one; #integer)
            }
            (Purpose::Plays(Role::Offset) | Purpose::Axis, _) => {
                check(quote!(integer), quote!(INTEGER))
            }
            (Purpose::Plays(Role::Shape | Role::Strides), false) => {
                check(quote!(integers), quote!(INTEGERS INTEGERS))
            }
            (Purpose::Plays(Role::Shape | Role::Strides), true) => {
                check(quote!(integers), quote!(INTEGERS FROM_INTEGERS))
            }
            (Purpose::Plays(Role::Device), false) => check(quote!(device), quote!(GIVES_DEVICE)),
            (Purpose::Plays(Role::Device), true) => check(quote!(device), quote!(TAKES_DEVICE)),
            (Purpose::Plays(Role::Dtype), false) => check(quote!(dtype), quote!(GIVES_DTYPE)),
            (Purpose::Plays(Role::Dtype), true) => check(quote!(dtype), quote!(TAKES_DTYPE)),
            (Purpose::Plays(Role::Data) | Purpose::Tensor, _) => {
                let is_data = purpose != Purpose::Tensor;
                let traits = probes(ty, quote!(STORAGE IMPORTABLE SLICE SLICE_OF_ELEMENTS));
                let storage = at.call(quote!(check::storage), quote!(#traits #imports, #is_data));
                // A `copy` may be among what was unreadable.
                let filling = (imports && !self.model.lost()).then(|| self.filling(ty, is_data));
                let is_fit = field.into_iter().map(|data| {
                    let (traits, name) = (probes(ty, quote!(REMEDY ELEMENT STORAGE)), data.name());
                    at.call(quote!(check::is_fit), quote!(#traits #name))
                });
                quote!(#(#is_fit;)* #storage; #filling)
            }
        }
    }

    /// Checks that an import can fill `ty` with a tensor's memory, or with a copy of it.
    fn filling(&self, ty: &Type, is_data: bool) -> TokenStream {
        let data = self.model.field(Role::Data).filter(|_| is_data);
        match data.and_then(|data| data.options.copy.as_ref()) {
            Some(copy) => can_copy(ty, copy),
            None => {
                let traits = probes(ty, quote!(ADOPTS BORROWS BORROWS_MUT));
                Ends::of(ty).call(quote!(check::can_adopt), quote!(#traits #is_data))
            }
        }
    }
}
