//! Enums whose variants each hold one tensor.

use super::Job;
use super::import::own_signature;
use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::ext::IdentExt;
use syn::{Member, Type};

pub struct Variant<'a> {
    name: &'a Ident,
    member: Member,
    pub ty: &'a Type,
}

impl Variant<'_> {
    /// How a message names it.
    pub fn label(&self) -> String {
        self.name.unraw().to_string()
    }

    /// The variant around `__tensor`, as a pattern or as a value.
    fn around_tensor(&self) -> TokenStream {
        let Self { name, member, .. } = self;
        quote!(Self::#name { #member: __tensor })
    }
}

impl<'a> Job<'a> {
    /// The well-formed variants. A struct has none.
    pub(super) fn variants(&self) -> Vec<Variant<'a>> {
        let mut variants = Vec::new();
        for syn::Variant { ident: name, fields, .. } in self.model.variants().unwrap_or_default() {
            if let Some((field, member)) = fields.iter().zip(fields.members()).next() {
                variants.push(Variant { name, member, ty: &field.ty });
            }
        }
        variants
    }

    /// The body of `Storage::lend` or `lend_mut`, which is `method`.
    pub(super) fn lend_variant(&self, method: &TokenStream, own: &TokenStream) -> TokenStream {
        let this = self.receiver();
        let arms = self.variants().into_iter().map(|variant| {
            let (pattern, ty) = (variant.around_tensor(), self.checked(variant.ty));
            quote!(#pattern => <#ty as __dlpack::Storage>::#method(__tensor, &__around),)
        });
        quote! {
            let __around = __outer.for_variants(#own);
            __dlpack::constrain(__outer, match #this { #(#arms)* })
        }
    }

    /// Imports the first variant that fits, each by the runtime's function `take`.
    pub(super) fn first_fitting(&self, take: &TokenStream) -> TokenStream {
        let variants = self.variants();
        let attempts = variants.iter().enumerate().map(|(k, variant)| {
            let (ty, value) = (self.checked(variant.ty), variant.around_tensor());
            quote! {
                if __variants.is_due(#k, __source) {
                    match __dlpack::#take::<#ty, __S>(__source, __fill) {
                        __dlpack::Ok(__tensor) => return __dlpack::Ok(#value),
                        __dlpack::Err(__error) => __variants.refuse(#k, __error),
                    }
                }
            }
        });
        let (count, own) = (variants.len(), own_signature());
        quote! {
            let mut __variants = __dlpack::Variants::<#count>::new(#own, __fill);
            loop {
                #(#attempts)*
                __variants.end_round(__source)?;
            }
        }
    }
}
