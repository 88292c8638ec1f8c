//! The rules that depend on types, as calls of the runtime's `const fn`s in `check`.
//!
//! A check gets only the constants that it needs, so that it is generic only if they are.

use super::expressions::value_or;
use super::signature::literal;
use super::{Job, probes};
use crate::derives::Derive;
use crate::derives::attributes::{DTYPE_IS_A_VALUE, Role};
use crate::derives::model::{Entry, Kind, Model};
use crate::derives::rules;
use crate::derives::syntax::{Ends, constant};
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::LitStr;

pub struct Checks<'a> {
    model: &'a Model<'a>,
    /// Constants of their own, which `cargo check` evaluates, each apart from the others.
    pub free: TokenStream,
    /// Statements for an associated constant, which is evaluated when a conversion is built.
    pub generic: TokenStream,
}

impl<'a> Checks<'a> {
    pub fn new(model: &'a Model<'a>) -> Self {
        Self { model, free: TokenStream::new(), generic: TokenStream::new() }
    }

    /// Adds a check that fails `at` the user's tokens.
    pub fn add(&mut self, at: Ends, name: TokenStream, arguments: TokenStream) {
        if self.model.is_generic(&arguments) {
            let call = at.call(quote!(check::#name), arguments);
            self.generic.extend(quote!(#call;));
        } else {
            let call = at.call(quote!(check::#name), self.model.freestanding(arguments));
            self.free.extend(quote!(const _: () = #call;));
        }
    }

    /// Adds the check that data of this signature can be on a `device = "name"`.
    pub fn lives_on(&mut self, data: &TokenStream, (name, kind): &(LitStr, Ident)) {
        self.add(Ends::of(name), quote!(lives_on), quote!(#data, __dlpack::ffi::#kind, #name));
    }

    /// Adds a check that asks a `Probe` about traits. A probe sees through no type parameter, and
    /// there rustc's own error comes where the type is used.
    fn probe(&mut self, at: Ends, name: TokenStream, arguments: TokenStream) {
        if !self.model.is_generic(&arguments) {
            self.add(at, name, arguments);
        }
    }
}

impl<'a> Job<'a> {
    pub(super) fn checks(&self) -> Checks<'a> {
        let mut checks = Checks::new(self.model);
        self.options_have_an_effect(&mut checks);
        if self.derive == Derive::IntoDlpack {
            self.is_send(&mut checks);
        }
        if self.raw().is_some() {
            return checks;
        }
        self.constants_are_in_range(&mut checks);
        let shares_role = self.model.fields.iter().any(|field| self.model.shares_role(field));
        if shares_role || !rules::lists_are_sound(self.model) {
            return checks;
        }
        self.ranks_agree(&mut checks);
        if let Some(data) = self.data_signature() {
            self.shape_suits_data(&data, &mut checks);
            self.options_suit_data(&data, &mut checks);
            self.cast_is_known(&data, &mut checks);
        }
        checks
    }

    fn constants_are_in_range(&self, checks: &mut Checks) {
        let mut check = |name: TokenStream, entries: &[Entry]| {
            for entry in entries {
                if entry.kind == Kind::Constant && literal(entry).is_none() {
                    checks.add(Ends::of(&entry.tokens), name.clone(), constant(&entry.tokens));
                }
            }
        };
        check(quote!(size), self.model.shape_entries());
        check(quote!(stride), self.model.strides_entries());
    }

    /// Each thing that counts the axes, less an element's own: where it is, its name and its count.
    fn counts(&self) -> Vec<(Ends, String, TokenStream)> {
        let mut counts = Vec::new();
        for &role in &[Role::Shape, Role::Strides] {
            if let (Some(field), Some(rank)) = (self.model.field(role), self.fixed_rank(role)) {
                counts.push((Ends::of(field.ty()), format!("`{}`", field.label()), rank));
            }
        }
        if let Some(list) = &self.model.strides {
            let (at, len) = (Ends::of(&list.brackets), list.entries.len());
            counts.push((at, "the strides list".into(), quote!(__dlpack::Some(#len))));
        }
        counts
    }

    fn ranks_agree(&self, checks: &mut Checks) {
        let counts = self.counts();
        for (index, (at, name, rank)) in counts.iter().enumerate() {
            for (_, other_name, other) in &counts[..index] {
                checks.add(*at, quote!(same_rank), quote!(#name, #rank, #other_name, #other));
            }
        }
    }

    fn shape_suits_data(&self, data: &TokenStream, checks: &mut Checks) {
        let model = self.model;
        let counts = self.counts();
        let Some(list) = &model.shape else {
            if let (Some((at, name, rank)), Some(_)) = (counts.first(), model.field(Role::Shape)) {
                checks.add(*at, quote!(shape_field), quote!(#data, #name, #rank));
            } else if model.key(Role::Shape).is_none() && !model.lost() {
                checks.add(Ends::of(model.key(Role::Data)), quote!(has_shape), quote!(#data));
            }
            return;
        };
        let has = |role| model.key(role).is_some();
        let is_dense =
            !(model.lost() || has(Role::Strides) || has(Role::Offset) || has(Role::Dtype));
        let infers = self.derive != Derive::FromDlpack && model.field(Role::Shape).is_none();
        // An export and an import must word a shared mistake alike, so this check stands apart.
        let open = list.entries.iter().filter(|entry| entry.kind == Kind::Any && !entry.is_rest);
        let (at, axes) = (Ends::of(&list.brackets), self.axes(list));
        if infers && open.count() > 1 && !model.lost() {
            checks.add(at, quote!(infers_one_axis), quote!(#data, #axes));
        }
        if let Some(rest) = model.rest().filter(|rest| infers && rest.kind == Kind::Any) {
            checks.add(Ends::of(&rest.tokens), quote!(knows_rest), quote!(#data));
        }
        let rest = self.rest_len().unwrap_or_else(|| quote!(__dlpack::None));
        let counts = counts.iter().map(|(_, name, rank)| quote!((#name, #rank)));
        let is_concrete = !model.is_generic(data);
        checks.add(
            at,
            quote!(shape_list),
            quote!(#data, #axes, #rest, &[#(#counts),*], #is_dense, #is_concrete),
        );
    }

    fn cast_is_known(&self, data: &TokenStream, checks: &mut Checks) {
        let (model, casts) = (self.model, self.casts());
        let on_field = model.fields.iter().find_map(|field| field.options.bytes.as_ref());
        let bytes = on_field.or(model.options.bytes.as_ref());
        let (key, is_dtype) = match (model.key(Role::Dtype), bytes) {
            _ if self.derive != Derive::FromDlpack => return,
            (Some(key), _) => (key, true),
            (None, Some(key)) if casts => (key, false),
            _ => return,
        };
        checks.add(Ends::of(key), quote!(knows_cast), quote!(#data, #casts, #is_dtype));
    }

    fn options_suit_data(&self, data: &TokenStream, checks: &mut Checks) {
        let model = self.model;
        let order = model.options.order.as_ref().map(|order| &order.key);
        for key in [model.key(Role::Strides), model.key(Role::Offset), order].into_iter().flatten()
        {
            let name = key.to_string();
            checks.add(Ends::of(key), quote!(is_flat), quote!(#data, #name));
        }
        if let Some(name) = model.type_as_dtype() {
            // An import has refused the expression already.
            if self.derive != Derive::FromDlpack {
                let value = value_or(&name, quote!(()), quote!(()));
                let arguments = quote!(__dlpack::size_of_val(&#value) != 0, #DTYPE_IS_A_VALUE);
                checks.add(Ends::of(&name), quote!(dtype_is_a_value), arguments);
            }
        } else if let Some(key) = model.key(Role::Dtype) {
            checks.add(Ends::of(key), quote!(holds_bytes), quote!(#data));
        }
        if let Some(device) = &model.options.device {
            checks.lives_on(data, &device.value);
        }
        if let (Derive::AsDlpackMut, Some(field)) = (self.derive, model.field(Role::Data)) {
            checks.add(Ends::of(field.ty()), quote!(is_writable), quote!(#data));
        }
    }

    /// Blames each field that keeps the type from being `Send`.
    fn is_send(&self, checks: &mut Checks) {
        let mut check = |ty| {
            let (whole, field) =
                (probes(quote!(Self), quote!(SEND)), probes(self.checked(ty), quote!(SEND)));
            checks.probe(Ends::of(ty), quote!(is_send), quote!(#whole #field));
        };
        for (index, field) in self.model.fields.iter().enumerate() {
            let role = field.options.role.as_ref().map(|role| role.value);
            let counts = matches!(role, Some(Role::Shape | Role::Strides | Role::Offset));
            if !counts && !self.model.is_listed(index) {
                check(field.ty());
            }
        }
        for variant in &self.variants() {
            check(variant.ty);
        }
    }

    /// A derive cannot see the others beside it, but can ask what they implemented.
    fn options_have_an_effect(&self, checks: &mut Checks) {
        let options = &self.model.options;
        if let (Some(builder), false) = (&options.builder, self.implements_storage()) {
            checks.probe(
                Ends::of(builder),
                quote!(has_builder),
                probes(quote!(Self), quote!(STORAGE)),
            );
        }
        let Some(python) = &options.python else { return };
        checks.add(Ends::of(python), quote!(has_python_feature), TokenStream::new());
        if matches!(self.derive, Derive::AsDlpack | Derive::AsDlpackMut) {
            let either = probes(quote!(Self), quote!(EXPORTS IMPORTABLE));
            checks.probe(Ends::of(python), quote!(crosses_to_python), either);
        }
    }
}
