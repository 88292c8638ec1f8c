//! `IntoTensors`: take the record apart, and keep the way to put it together again.

use super::Job;
use super::model::{Entry, Role};
use proc_macro2::TokenStream;
use quote::quote;

impl Job<'_> {
    pub(super) fn export(&self, generic_checks: &TokenStream) -> TokenStream {
        let header = self.header(|entry| match entry.role {
            Role::Member => Some(quote!(__dlpack::Storage + __dlpack::Send + 'static)),
            Role::Nested => Some(quote!(__dlpack::record::ExportRecord)),
            Role::Size => Some(quote!(__dlpack::Integer)),
            Role::Rest => Some(quote!(__dlpack::Integers)),
            Role::LeftOut => None,
        });
        // The public method names them too, so that a failed check is traced to the user's call.
        let (constant, checks) = match generic_checks.is_empty() {
            true => (quote!(), quote!()),
            false => (
                quote!(const CHECKS: () = { #generic_checks };),
                quote!(let () = <Self as __dlpack::record::ExportRecord>::CHECKS;),
            ),
        };
        let (name, stage) =
            (self.record.model.name(), if self.valid { self.stage() } else { quote!(loop {}) });
        let record = header.implement(quote!(__dlpack::record::ExportRecord), quote! {
            const NAME: &'static __dlpack::record::str = #name;
            #constant
            fn stage<'__a>(self, __export: &mut __dlpack::record::Export) -> __dlpack::record::Ending<'__a, Self>
            where
                Self: '__a,
            {
                #checks
                #stage
            }
        });
        let public = header.implement(
            quote!(__dlpack::record::IntoTensors),
            quote! {
                fn into_tensors(self) -> __dlpack::record::Exported<Self> {
                    #checks
                    __dlpack::record::into_tensors(self)
                }
            },
        );
        let python = self.python(&header, quote!(impl_into_py));
        quote!(#record #public #python)
    }

    fn stage(&self) -> TokenStream {
        let (entries, has_no_drop) = (self.entries(), self.has_no_drop());
        let fields: Vec<_> = entries.iter().map(|entry| entry.ident).collect();
        let variables = entries.iter().map(Entry::variable);
        let having = |role| entries.iter().filter(move |entry| entry.role == role);
        let members = having(Role::Member).map(|member| {
            let (variable, ty, name) = (member.variable(), self.checked(member), member.name());
            let (value, signature) = (as_option(member, quote!(#variable)), self.signature(member));
            quote!(let mut #variable = __export.member::<#ty>(#value, #name, #signature);)
        });
        let (sizes, lent) = (
            entries.iter().map(|entry| self.set(entry)),
            having(Role::Member).map(Entry::variable),
        );
        let nested = having(Role::Nested).map(|nested| {
            let (variable, name) = (nested.variable(), nested.name());
            let how = self.wrapped(nested, quote!(Nested));
            quote!(let #variable = __export.nested::<#how>(#variable, &#name);)
        });
        let ends = entries.iter().filter(|entry| entry.is_part()).map(|part| {
            let (variable, end) =
                (part.variable(), (part.role == Role::Member).then(|| quote!(.end)));
            quote!(let #variable = #variable #end(__tensors);)
        });
        let values = entries.iter().map(|entry| {
            let variable = entry.variable();
            match entry.role {
                Role::Member if !entry.is_optional => quote!(#variable??),
                Role::Member | Role::Nested => quote!(#variable?),
                Role::Size | Role::Rest | Role::LeftOut => quote!(#variable),
            }
        });
        quote! {
            #has_no_drop
            let Self { #(#fields: #variables),* } = self;
            #(#members)*
            __export.lend(|__sizes| { #(#sizes)* __dlpack::Ok(()) }, &mut [#(&mut #lent),*]);
            #(#nested)*
            __dlpack::record::ending(move |__tensors| {
                #(#ends)*
                __dlpack::Some(Self { #(#fields: #values),* })
            })
        }
    }

    /// The statement that gives a size the value of its field.
    fn set(&self, size: &Entry) -> Option<TokenStream> {
        let (variable, ty, name) = (size.variable(), self.checked(size), size.label());
        let slot = self.record.names.slot(size.ident)?;
        let borrowed =
            if size.is_optional { quote!(#variable.as_ref()) } else { quote!(&#variable) };
        let value = as_option(size, borrowed);
        Some(match size.role {
            Role::Rest => quote!(__dlpack::record::set_rest::<#ty>(__sizes, #value, #name)?;),
            _ => quote!(__dlpack::record::set_size::<#ty>(__sizes, #value, #name, #slot)?;),
        })
    }
}

fn as_option(entry: &Entry, value: TokenStream) -> TokenStream {
    if entry.is_optional { value } else { quote!(__dlpack::Some(#value)) }
}
