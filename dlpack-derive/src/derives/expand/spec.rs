//! The two constants that describe a type to the runtime: its `Spec`, and its data's `Facts`.

use super::Job;
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::{Entry, Kind, List};
use crate::derives::syntax::{Ends, sole};
use proc_macro2::{TokenStream, TokenTree};
use quote::quote;

/// Where a list first names a field: in the shape or in the strides, and at which axis.
#[derive(Clone, Copy, PartialEq)]
pub struct FirstUse {
    pub role: Role,
    pub axis: usize,
}

/// The value of a constant entry, as an `i128`.
pub fn constant(entry: &Entry) -> TokenStream {
    let value = Ends::of(&entry.tokens).call("constant", &entry.tokens);
    quote!((#value as __dlpack::i128))
}

/// The value of an entry that is a plain number, which needs no check.
pub fn literal(entry: &Entry) -> Option<i64> {
    match sole(&entry.tokens)? {
        TokenTree::Literal(number) => number.to_string().replace('_', "").parse().ok(),
        _ => None,
    }
}

/// The value of a constant entry, as an `i64`.
pub fn fixed(entry: &Entry) -> TokenStream {
    if let Some(number) = literal(entry) {
        return quote!(#number);
    }
    let value = constant(entry);
    quote!(#value as __dlpack::i64)
}

impl Job<'_> {
    /// The private constants `SPEC` and, for an expression, `DATA`.
    pub(super) fn constants(&self) -> TokenStream {
        let (spec_name, data_name) = (self.private("SPEC"), self.private("DATA"));
        let spec = self.spec();
        let data = self.model.field(Role::Data).is_none().then(|| {
            let facts = self.facts_of_expression();
            quote!(const #data_name: __dlpack::Facts = #facts;)
        });
        quote!(const #spec_name: __dlpack::Spec = #spec; #data)
    }

    pub(super) fn facts_of(&self, storage: &syn::Type) -> TokenStream {
        let ty = self.judged(storage);
        match self.derive {
            Derive::FromDlpack => quote!(<#ty as __dlpack::Importable>::FACTS),
            _ => quote!(<#ty as __dlpack::Storage>::FACTS),
        }
    }

    /// The `Facts` of the data, where they can be named.
    pub(super) fn data_facts(&self) -> Option<TokenStream> {
        if let Some(field) = self.model.field(Role::Data) {
            return Some(self.facts_of(field.ty()));
        }
        let name = self.private("DATA");
        (self.valid && self.model.expression(Role::Data).is_some()).then(|| quote!(Self::#name))
    }

    /// No type can name an expression's element, so a closure that is never called shows it.
    fn facts_of_expression(&self) -> Option<TokenStream> {
        let options = &self.model.options;
        let (_, expression) = self.model.expression(Role::Data)?;
        let this = self.variable("__self", proc_macro2::Span::call_site());
        let slice = self.slice("__self", expression, options.data.is_none());
        let access = if options.data_mut.is_some() { quote!(Writable) } else { quote!(ReadOnly) };
        let closure = quote!(|#this: &mut Self| __dlpack::Ok(__dlpack::element_of(#slice)));
        Some(Ends::of(expression).call("facts_of", quote!(__dlpack::Access::#access, #closure)))
    }

    fn spec(&self) -> TokenStream {
        let (model, options) = (self.model, &self.model.options);
        let mut fields = TokenStream::new();
        let mut set = |wanted: bool, field: TokenStream| {
            if wanted {
                fields.extend(quote!(#field,));
            }
        };
        if let Some(axes) = model.shape.as_ref().map(|list| self.axes(list, Role::Shape)) {
            set(true, quote!(shape_list: __dlpack::Some(#axes)));
        }
        if let Some(axes) = model.strides.as_ref().map(|list| self.axes(list, Role::Strides)) {
            set(true, quote!(strides_list: __dlpack::Some(#axes)));
        }
        match (self.fixed_rank(Role::Shape), self.fixed_rank(Role::Strides)) {
            (Some(a), Some(b)) => set(true, quote!(rank: __dlpack::first_known(&[#a, #b]))),
            (Some(rank), None) | (None, Some(rank)) => set(true, quote!(rank: #rank)),
            (None, None) => {}
        }
        if let Some(signed) = self.allows_negative_strides() {
            set(true, quote!(negative_strides: #signed));
        }
        if let Some((_, kind)) = options.device.as_ref().map(|device| &device.value) {
            set(true, quote!(device: __dlpack::Some(__dlpack::ffi::#kind)));
        }
        let is_whole = |role| model.field(role).is_some() || model.expression(role).is_some();
        let in_bytes = |role, on_type: bool| match model.field(role) {
            Some(field) if field.options.bytes.is_some() => true,
            _ => on_type && options.bytes.is_some(),
        };
        let bytes = quote!(__dlpack::Unit::Bytes);
        let is_column_major = options.order.as_ref().is_some_and(|order| order.value);
        set(is_whole(Role::Strides), quote!(has_strides: true));
        set(is_whole(Role::Dtype), quote!(has_dtype: true));
        set(in_bytes(Role::Strides, options.strides.is_some()), quote!(strides_unit: #bytes));
        set(in_bytes(Role::Offset, options.offset.is_some()), quote!(offset_unit: #bytes));
        set(is_column_major, quote!(order: __dlpack::Order::ColumnMajor));
        set(options.read_only.is_some(), quote!(read_only: true));
        set(self.copies(), quote!(copy: true));
        let name = model.name();
        quote!(__dlpack::Spec { #fields ..__dlpack::Spec::named(#name) })
    }

    pub(super) fn copies(&self) -> bool {
        self.model.field(Role::Data).is_some_and(|data| data.options.copy.is_some())
    }

    /// The length that the type of a `shape` or `strides` field fixes, as an `Option<usize>`.
    pub(super) fn fixed_rank(&self, role: Role) -> Option<TokenStream> {
        let ty = self.judged(self.model.field(role)?.ty());
        Some(quote!(<#ty as __dlpack::Integers>::LEN))
    }

    /// An import can take negative strides if it has an offset to fill, and signed strides.
    fn allows_negative_strides(&self) -> Option<TokenStream> {
        let model = self.model;
        model.field(Role::Offset).filter(|_| self.derive == Derive::FromDlpack)?;
        let whole = model.field(Role::Strides).map(|field| self.judged(field.ty())).into_iter();
        let is_stride =
            |index: &usize| self.first_use(*index).is_some_and(|at| at.role == Role::Strides);
        let listed =
            (0..model.fields.len()).filter(is_stride).map(|i| self.judged(model.fields[i].ty()));
        Some(quote! {
            true #(& <#whole as __dlpack::Integers>::SIGNED)* #(& <#listed as __dlpack::Integer>::SIGNED)*
        })
    }

    pub(super) fn first_use(&self, field: usize) -> Option<FirstUse> {
        let within = |list: &Option<List>, role| {
            let axis = list.as_ref()?.entries.iter().position(|e| e.kind == Kind::Field(field))?;
            Some(FirstUse { role, axis })
        };
        within(&self.model.shape, Role::Shape).or(within(&self.model.strides, Role::Strides))
    }

    /// A list as a `&[Axis]`.
    pub(super) fn axes(&self, list: &List, role: Role) -> TokenStream {
        let axes = list.entries.iter().enumerate().map(|(axis, entry)| match entry.kind {
            Kind::Any => quote!(Any),
            Kind::Constant => {
                let value = fixed(entry);
                quote!(Fixed(#value))
            }
            Kind::Field(index) => {
                let name = self.model.fields[index].label();
                match self.first_use(index).filter(|first| *first != FirstUse { role, axis }) {
                    Some(FirstUse { role: Role::Shape, axis }) => quote!(SameAsSize(#name, #axis)),
                    Some(FirstUse { axis, .. }) => quote!(SameAsStride(#name, #axis)),
                    None => quote!(Field(#name)),
                }
            }
            Kind::Computed | Kind::Mistake => {
                let text = entry.tokens.to_string();
                quote!(Computed(#text))
            }
        });
        quote!(&[#(__dlpack::Axis::#axes),*])
    }
}
