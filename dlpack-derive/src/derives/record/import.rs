//! `FromTensors`: describe the parts, fill the sizes, and then take each part.

use super::Job;
use super::model::{Entry, Role};
use crate::derives::expand::verdict;
use crate::derives::syntax::default_value;
use proc_macro2::TokenStream;
use quote::quote;
use std::collections::BinaryHeap;

impl Job<'_> {
    pub(super) fn import(&self, generic_checks: &TokenStream) -> TokenStream {
        let header = self.header(|entry| match entry.role {
            Role::Member if entry.options.copy.is_some() => {
                Some(quote!(__dlpack::CopyIn<__dlpack::ManagedTensor>))
            }
            Role::Member => Some(quote!(__dlpack::Adopt<__dlpack::ManagedTensor>)),
            Role::Nested => Some(quote!(__dlpack::record::ImportRecord)),
            Role::Size => Some(quote!(__dlpack::Integer)),
            Role::Rest => Some(quote!(__dlpack::FromIntegers)),
            Role::LeftOut => {
                entry.options.default_expression().is_none().then(|| quote!(__dlpack::Default))
            }
        });
        let (name, denies_unknown) = (self.record.model.name(), self.record.denies_unknown);
        let parts = self.parts().map(|(_, part)| self.describe(part));
        // A heap is much quicker to compile than `sort`.
        let by_name = self.parts().map(|(position, part)| (part.name(), position));
        let by_name = BinaryHeap::from_iter(by_name).into_sorted_vec();
        let by_name = by_name.iter().map(|(_, position)| position);
        let take = if self.valid { self.take() } else { quote!(loop {}) };
        let give_back = self.parts().map(|(position, part)| {
            let (field, how) = (part.ident, self.how(part));
            quote!(__found.part(#position).give_back::<#how>(&mut self.#field);)
        });
        let record = header.implement(
            quote!(__dlpack::record::ImportRecord),
            quote! {
                const NAME: &'static __dlpack::record::str = #name;
                const PART: &'static __dlpack::record::Part = {
                    #generic_checks
                    &__dlpack::record::Part::Record(const { &[#(#parts),*] }, &[#(#by_name),*], #denies_unknown)
                };
                fn take(__found: __dlpack::record::Found<'_>) -> __dlpack::Result<Self> {
                    #take
                }
                fn give_back(&mut self, __found: __dlpack::record::Found<'_>) {
                    #(#give_back)*
                }
            },
        );
        let public = header.implement(quote!(__dlpack::record::FromTensors), quote! {
            fn from_tensors(__tensors: __dlpack::record::Tensors) -> __dlpack::record::Imported<Self> {
                let _ = <Self as __dlpack::record::ImportRecord>::PART;
                __dlpack::record::from_tensors(__tensors)
            }
        });
        let python = self.python(&header, quote!(impl_from_py));
        quote!(#record #public #python)
    }

    /// The members and the nested records, each with its position among them.
    fn parts(&self) -> impl Iterator<Item = (usize, &Entry<'_>)> {
        self.entries().iter().filter(|entry| entry.is_part()).enumerate()
    }

    /// The arguments of the runtime's `take` and `give_back`.
    fn how(&self, part: &Entry) -> TokenStream {
        self.wrapped(
            part,
            match (part.role, &part.options.copy) {
                (Role::Nested, _) => quote!(Nested),
                (_, Some(_)) => quote!(Copied),
                (_, None) => quote!(Shared),
            },
        )
    }

    /// The name and the `Part` of a field.
    fn describe(&self, entry: &Entry) -> TokenStream {
        let fill = match &entry.options.copy {
            Some(_) if entry.options.casts() => quote!(CAST),
            Some(_) => quote!(COPY),
            None => quote!(SHARE),
        };
        let (name, ty, signature) = (entry.name(), self.checked(entry), self.signature(entry));
        let mut part = match entry.role {
            Role::Nested => quote!(<#ty as __dlpack::record::ImportRecord>::PART),
            _ => {
                quote!(const { &__dlpack::record::Part::Tensor(#signature, __dlpack::Fill::#fill) })
            }
        };
        if entry.is_list {
            part = quote!(const { &__dlpack::record::Part::List(#part) });
        }
        if entry.is_optional {
            part = quote!(const { &__dlpack::record::Part::Optional(#part) });
        }
        quote!((#name, #part))
    }

    /// The fields are evaluated as written, and nothing can fail once the first part is kept.
    fn take(&self) -> TokenStream {
        let (entries, has_no_drop) = (self.entries(), self.has_no_drop());
        let sizes: Vec<_> = entries.iter().filter_map(|entry| self.size(entry)).collect();
        let bound = (!sizes.is_empty()).then(|| quote!(let __sizes = __found.sizes()?;));
        let taken = self.parts().map(|(position, part)| {
            let (variable, how) = (part.variable(), self.how(part));
            quote!(let #variable = __found.part(#position).take::<#how>()?;)
        });
        let others = entries.iter().filter(|entry| !entry.is_part()).map(|entry| {
            let (field, variable) = (entry.ident, entry.variable());
            let value = match entry.role {
                Role::LeftOut => default_value(entry.ty, entry.options.default_expression()),
                _ => quote!(#variable),
            };
            quote!(#field: #value,)
        });
        let kept = self.parts().map(|(_, part)| {
            let (field, variable) = (part.ident, part.variable());
            quote!(#field: #variable.keep(),)
        });
        let value = quote!(Self { #(#others)* #(#kept)* });
        let result = match verdict(&self.record.model) {
            Some(check) => quote!(__found.checked(#value, #check)),
            None => quote!(__dlpack::Ok(#value)),
        };
        quote!(#has_no_drop #bound #(#sizes)* #(#taken)* #result)
    }

    /// The statement that gives a size's field its value.
    fn size(&self, size: &Entry) -> Option<TokenStream> {
        let (variable, ty, name) = (size.variable(), self.checked(size), size.label());
        let slot = self.record.names.slot(size.ident)?;
        let value = match size.role {
            Role::Rest => quote!(__found.rest::<#ty>(__sizes.rest(#name), #name)?),
            _ => quote!(__found.size::<#ty>(__sizes.get(#slot), #name)?),
        };
        let value = if size.is_optional { value } else { quote!(__found.required(#value, #name)?) };
        Some(quote!(let #variable = #value;))
    }
}
