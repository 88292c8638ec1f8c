//! The constant that describes a type to the runtime: its `Signature`, built around its data's.

use super::Job;
use super::expressions::of_elements;
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::{Entry, Kind, List, names_field};
use crate::derives::syntax::{Ends, constant, sole};
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::quote;

/// The value of an entry that is a plain number, which needs no check.
pub fn literal(entry: &Entry) -> Option<i64> {
    match sole(&entry.tokens)? {
        TokenTree::Literal(number) => number.to_string().replace('_', "").parse().ok(),
        _ => None,
    }
}

/// The value of a constant entry, as an `i64`.
fn fixed(entry: &Entry) -> TokenStream {
    if let Some(number) = literal(entry) {
        return quote!(#number);
    }
    let value = constant(&entry.tokens);
    quote!(#value as __dlpack::i64)
}

impl Job<'_> {
    /// The signature of a field's or a variant's type.
    pub(super) fn signature_of(&self, storage: &syn::Type) -> TokenStream {
        let ty = self.checked(storage);
        match self.derive {
            Derive::FromDlpack => quote!(<#ty as __dlpack::Importable>::SIGNATURE),
            _ => quote!(<#ty as __dlpack::Storage>::SIGNATURE),
        }
    }

    /// The signature of the data, where it can be named.
    pub(super) fn data_signature(&self) -> Option<TokenStream> {
        if let Some(field) = self.model.field(Role::Data) {
            return Some(self.signature_of(field.ty()));
        }
        let name = self.private("DATA");
        (self.valid && self.model.expression(Role::Data).is_some()).then(|| quote!(Self::#name))
    }

    /// The private constant that holds the signature of a `data` expression. No type can name an
    /// expression's element, so a closure that is never called shows it.
    pub(super) fn data_constant(&self) -> Option<TokenStream> {
        let options = &self.model.options;
        let (_, expression) = self.model.expression(Role::Data).filter(|_| self.valid)?;
        let this = self.variable("__self", Span::call_site());
        let access = match (&options.data_mut, options.has_device_data()) {
            (None, _) => quote!(__dlpack::Access::ReadOnly),
            (Some(_), false) => quote!(__dlpack::Access::Writable),
            (Some(_), true) => quote!(__dlpack::Access::Either),
        };
        let (element, on_host) = match options.has_device_data() {
            true => (self.device_element(expression), false),
            false => {
                let slice = self.slice("__self", expression, options.data.is_none());
                (quote!(__dlpack::element_of(#slice)), true)
            }
        };
        let signature = of_elements(
            Ends::of(expression),
            quote!(const fn),
            quote!(<V, T: __dlpack::Element>(__shown: __dlpack::ShowsElement<V, T>) -> __dlpack::Signature {
                __dlpack::signature_of(#access, #on_host, __shown)
            }),
            quote!(|#this: &mut Self| __dlpack::Ok(#element)),
        );
        let name = self.private("DATA");
        Some(quote!(const #name: &'static __dlpack::Signature = &#signature;))
    }

    /// The signature of the deriving type, once the `checks` that depend on its parameters have
    /// passed. Each public method names it, so that a failed check is traced to the user's call.
    pub(super) fn signature(&self, checks: &TokenStream) -> TokenStream {
        if !self.valid {
            return quote!(&__dlpack::Signature::UNKNOWN);
        }
        let signature = if let Some(raw) = self.raw() {
            let (raw, device) = (self.signature_of(raw), self.device());
            quote!(__dlpack::Signature::around(#raw) #device .converted())
        } else if self.model.variants().is_some() {
            let variants = self.variants();
            let names = variants.iter().map(|variant| variant.label());
            let signatures = variants.iter().map(|variant| self.signature_of(variant.ty));
            quote!(__dlpack::Signature::one_of(&[#((#names, #signatures)),*]))
        } else {
            let (data, attributes) = (self.data_signature(), self.attributes());
            quote!(__dlpack::Signature::around(#data) #attributes)
        };
        quote!({ #checks &#signature })
    }

    /// One call for each attribute. Those that fix the rank agree, or a check has failed.
    fn attributes(&self) -> TokenStream {
        let (model, options) = (self.model, &self.model.options);
        let shape_list = model.shape.as_ref().map(|list| {
            let axes = self.axes(list);
            quote!(.shape_list(const { #axes }))
        });
        let rest = self.rest_len().map(|len| quote!(.rest_field(#len)));
        let shape = self.whole_len(Role::Shape).map(|len| quote!(.shape_field(#len)));
        let strides_list = model.strides.as_ref().map(|list| {
            let axes = self.axes(list);
            quote!(.strides_list(const { #axes }))
        });
        let strides = self.whole_len(Role::Strides).map(|len| quote!(.strides_field(#len)));
        let offset = model.key(Role::Offset).map(|_| {
            let signed = self.has_signed_strides().unwrap_or_else(|| quote!(false));
            quote!(.offset_field(#signed))
        });
        let in_bytes = |role, on_type: bool| match model.field(role) {
            Some(field) if field.options.bytes.is_some() => true,
            _ => on_type && options.bytes.is_some(),
        };
        let bytes = match [
            in_bytes(Role::Strides, options.strides.is_some()),
            in_bytes(Role::Offset, options.offset.is_some()),
        ] {
            [false, false] => None,
            [strides, offset] => Some(quote!(.in_bytes(#strides, #offset))),
        };
        let dtype = model.key(Role::Dtype).map(|_| quote!(.dtype_field()));
        let order = options.order.as_ref().filter(|order| order.value);
        let order = order.map(|_| quote!(.column_major()));
        let read_only = options.read_only.as_ref().map(|_| quote!(.read_only()));
        let copy = if self.casts() { quote!(.cast()) } else { quote!(.copy()) };
        let (device, copy) = (self.device(), self.copies().then_some(copy));
        quote!(#shape_list #rest #shape #strides #strides_list #offset #bytes #dtype #order #device #read_only #copy)
    }

    fn device(&self) -> Option<TokenStream> {
        let (_, kind) = &self.model.options.device.as_ref()?.value;
        Some(quote!(.on(__dlpack::ffi::#kind)))
    }

    pub(super) fn copies(&self) -> bool {
        self.model.field(Role::Data).is_some_and(|data| data.options.copy.is_some())
    }

    pub(super) fn casts(&self) -> bool {
        self.model.field(Role::Data).is_some_and(|data| data.options.casts())
    }

    /// The length that the type of a `shape` or `strides` field fixes, as an `Option<usize>`.
    pub(super) fn fixed_rank(&self, role: Role) -> Option<TokenStream> {
        let ty = self.checked(self.model.field(role)?.ty());
        Some(quote!(<#ty as __dlpack::Integers>::LEN))
    }

    /// Likewise for the field of a `..batch`.
    pub(super) fn rest_len(&self) -> Option<TokenStream> {
        let ty = self.checked(self.model.fields[self.model.rest_field()?].ty());
        Some(quote!(<#ty as __dlpack::Integers>::LEN))
    }

    /// Likewise for a field or an expression, whose length is never known.
    fn whole_len(&self, role: Role) -> Option<TokenStream> {
        self.fixed_rank(role).or(self.model.expression(role).map(|_| quote!(__dlpack::None)))
    }

    /// An import can take negative strides if it has an offset to fill, and signed strides.
    fn has_signed_strides(&self) -> Option<TokenStream> {
        let model = self.model;
        model.field(Role::Offset).filter(|_| self.derive == Derive::FromDlpack)?;
        let whole = model.field(Role::Strides).map(|field| self.checked(field.ty())).into_iter();
        let (sizes, strides) = (model.shape_entries(), model.strides_entries());
        let listed = (0..model.fields.len())
            .filter(|&index| names_field(strides, index) && !names_field(sizes, index))
            .map(|index| self.checked(model.fields[index].ty()));
        Some(quote! {
            true #(& <#whole as __dlpack::Integers>::SIGNED)* #(& <#listed as __dlpack::Integer>::SIGNED)*
        })
    }

    /// A list as a `&[Axis]`.
    pub(super) fn axes(&self, list: &List) -> TokenStream {
        let model = self.model;
        let axes = list.entries.iter().map(|entry| match entry.kind {
            _ if entry.is_rest => {
                let name = match entry.kind {
                    Kind::Any => String::new(),
                    Kind::Field(index) => model.fields[index].label(),
                    _ => entry.tokens.to_string(),
                };
                quote!(Rest(#name))
            }
            Kind::Any => quote!(Any),
            Kind::Element => quote!(Element),
            Kind::Constant => {
                let value = fixed(entry);
                quote!(Fixed(#value))
            }
            Kind::Field(index) => {
                let (name, slot) = (model.fields[index].label(), model.slot(index));
                quote!(Name(#name, #slot))
            }
            Kind::Computed | Kind::Mistake => {
                let slot = model.names().iter().position(|&name| std::ptr::eq(name, entry));
                let text = entry.tokens.to_string();
                quote!(Name(#text, #slot))
            }
        });
        quote!(&[#(__dlpack::Axis::#axes),*])
    }
}
