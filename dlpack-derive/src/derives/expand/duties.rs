//! What each role asks of a type.
//!
//! A generic type gets a bound. Any other is named through an alias whose constant argument checks
//! it. If that check fails, rustc shows its message and takes the type as an error, about whose
//! uses it says nothing more. A plain trait error would come once for each use.

use super::Job;
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::{Field, Model};
use crate::derives::syntax::Ends;
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Type;

#[derive(Clone, Copy, PartialEq)]
enum Duty {
    Plays(Role),
    /// It is named in a list.
    Axis,
    /// It is what a variant holds, or the `Raw` of `from = Raw`.
    Tensor,
}

pub struct Judged<'a> {
    ty: &'a Type,
    duty: Duty,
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

/// Whether `ty` has each of `traits`, as arguments.
pub fn probes(ty: impl ToTokens, traits: &[&str]) -> TokenStream {
    let traits = traits.iter().map(|name| format_ident!("{name}"));
    quote!(#(__dlpack::Probe::<#ty>::#traits,)*)
}

/// Whether `ty` is spelt as an integer, so that a check would only cost build time.
fn is_plain_integer(ty: &Type) -> bool {
    let names = ["usize", "isize", "u8", "u16", "u32", "u64", "i8", "i16", "i32", "i64"];
    matches!(ty, Type::Path(ty) if names.iter().any(|name| ty.path.is_ident(name)))
}

/// Whether `ty` is the data, is spelt as a container that never adopts, and has no `copy`. No probe
/// can tell this of `Vec<T>`, and the unmet bound at the first import would explain little.
fn lacks_copy(model: &Model, ty: &Type) -> bool {
    let only_copies = match ty {
        Type::Path(ty) => ty.path.segments.last().is_some_and(|last| {
            ["Vec", "Box", "Arc", "Rc", "Cow"].iter().any(|name| last.ident == name)
        }),
        other => matches!(other, Type::Array(_)),
    };
    let data = model.field(Role::Data).filter(|data| std::ptr::eq(data.ty(), ty));
    only_copies && !model.lost() && data.is_some_and(|data| data.options.copy.is_none())
}

/// Every type that `derive` relies on.
pub fn judge<'a>(model: &'a Model, derive: Derive) -> Vec<Judged<'a>> {
    let judged = |name: String, ty: &'a Type, duty| {
        let is_plain = match (duty, ty) {
            (Duty::Axis | Duty::Plays(Role::Offset), _) => is_plain_integer(ty),
            (Duty::Plays(Role::Shape | Role::Strides), Type::Array(array)) => {
                is_plain_integer(&array.elem)
            }
            _ => false,
        };
        let is_checked = match model.is_generic(ty) {
            true => derive == Derive::FromDlpack && lacks_copy(model, ty),
            false => !is_plain,
        };
        let alias = is_checked.then(|| format_ident!("__{name}"));
        Judged { ty, duty, alias }
    };
    if let (Derive::FromDlpack, Some(from)) = (derive, &model.options.from) {
        return vec![judged("from".into(), &from.value, Duty::Tensor)];
    }
    let field = |(index, field): (usize, &'a Field)| {
        let duty = match &field.options.role {
            // Fields that share a role have one error between them.
            Some(_) if model.shares_role(field) => return None,
            Some(role) => Duty::Plays(role.value),
            None => model.is_listed(index).then_some(Duty::Axis)?,
        };
        Some(judged(format!("field_{index}"), field.ty(), duty))
    };
    let variant = |(index, variant): (usize, &'a syn::Variant)| {
        let field = variant.fields.iter().next()?;
        Some(judged(format!("variant_{index}"), &field.ty, Duty::Tensor))
    };
    let variants = model.variants().into_iter().flatten().enumerate().filter_map(variant);
    model.fields.iter().enumerate().filter_map(field).chain(variants).collect()
}

impl Job<'_> {
    /// How generated code names the type of a field, a variant or `from`.
    pub(super) fn judged(&self, ty: &Type) -> TokenStream {
        let judged = self.judged.iter().find(|judged| std::ptr::eq(judged.ty, ty));
        match judged.and_then(|judged| judged.alias.as_ref()) {
            Some(alias) => through(alias, ty),
            None => ty.to_token_stream(),
        }
    }

    /// The bounds that the generic types need.
    pub(super) fn inferred_bounds(&self) -> TokenStream {
        let imports = self.derive == Derive::FromDlpack;
        let bound = |Judged { ty, duty, .. }: &Judged| {
            let name = match (duty, imports) {
                (Duty::Plays(Role::Data) | Duty::Tensor, false) => quote!(Storage),
                (Duty::Plays(Role::Data) | Duty::Tensor, true) => quote!(Importable),
                (Duty::Plays(Role::Shape | Role::Strides), false) => quote!(Integers),
                (Duty::Plays(Role::Shape | Role::Strides), true) => quote!(FromIntegers),
                (Duty::Plays(Role::Offset) | Duty::Axis, _) => quote!(Integer),
                (Duty::Plays(Role::Device), false) => quote!(Gives<__dlpack::Device>),
                (Duty::Plays(Role::Device), true) => quote!(TryFrom<__dlpack::Device>),
                (Duty::Plays(Role::Dtype), false) => quote!(Gives<__dlpack::DataType>),
                (Duty::Plays(Role::Dtype), true) => quote!(TryFrom<__dlpack::DataType>),
            };
            self.model.bound(ty, quote!(__dlpack::#name))
        };
        self.judged.iter().filter_map(bound).collect()
    }

    /// The aliases of the other types.
    pub(super) fn aliases(&self) -> TokenStream {
        let alias = |judged: &Judged| {
            let alias = judged.alias.as_ref()?;
            // rustc looks into an alias only where it is used, and a stub uses none.
            let used = (!self.valid).then(|| quote!(const _: #alias = __dlpack::Checked;));
            let declared = declare(self.model, alias, self.checks_of(judged));
            Some(quote!(#declared #used))
        };
        self.judged.iter().filter_map(alias).collect()
    }

    fn checks_of(&self, &Judged { ty, duty, .. }: &Judged) -> TokenStream {
        let (at, imports) = (Ends::of(ty), self.derive == Derive::FromDlpack);
        let check = |name: &str, traits: &[&str]| at.call(name, probes(ty, traits));
        match (duty, imports) {
            _ if self.model.is_generic(ty) => {
                at.call("check::can_adopt", quote!(false, false, false, true))
            }
            (Duty::Plays(Role::Offset) | Duty::Axis, _) => check("check::integer", &["INTEGER"]),
            (Duty::Plays(Role::Shape | Role::Strides), false) => {
                check("check::integers", &["INTEGERS", "INTEGERS"])
            }
            (Duty::Plays(Role::Shape | Role::Strides), true) => {
                check("check::integers", &["INTEGERS", "FROM_INTEGERS"])
            }
            (Duty::Plays(Role::Device), false) => check("check::device", &["GIVES_DEVICE"]),
            (Duty::Plays(Role::Device), true) => check("check::device", &["TAKES_DEVICE"]),
            (Duty::Plays(Role::Dtype), false) => check("check::dtype", &["GIVES_DTYPE"]),
            (Duty::Plays(Role::Dtype), true) => check("check::dtype", &["TAKES_DTYPE"]),
            (Duty::Plays(Role::Data) | Duty::Tensor, _) => {
                let is_data = duty != Duty::Tensor;
                let traits = probes(ty, &["STORAGE", "IMPORTABLE", "SLICE", "SLICE_OF_ELEMENTS"]);
                let storage = at.call("check::storage", quote!(#traits #imports, #is_data));
                // A `copy` may be among what was unreadable.
                let filling = (imports && !self.model.lost()).then(|| self.filling(ty, is_data));
                quote!(#storage; #filling)
            }
        }
    }

    /// Checks that an import can fill `ty` with a tensor's memory, or with a copy of it.
    fn filling(&self, ty: &Type, is_data: bool) -> TokenStream {
        let data = self.model.field(Role::Data).filter(|_| is_data);
        match data.and_then(|data| data.options.copy.as_ref()) {
            Some(copy) => Ends::of(copy).call("check::can_copy", probes(ty, &["COPIES", "ADOPTS"])),
            None => {
                let traits = probes(ty, &["ADOPTS", "BORROWS", "BORROWS_MUT"]);
                Ends::of(ty).call("check::can_adopt", quote!(#traits #is_data))
            }
        }
    }
}
