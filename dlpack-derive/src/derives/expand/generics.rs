//! The deriving type's parameters: which tokens depend on them, and the headers of impls.

use crate::derives::model::Model;
use crate::derives::syntax::{mentions, rename_lifetimes, rewrite};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::GenericParam;

/// The pieces of `impl<parameters> Trait for ty where predicates`, with trailing commas.
pub struct Header {
    pub parameters: TokenStream,
    pub ty: TokenStream,
    pub predicates: TokenStream,
}

impl Header {
    /// The header with the type's own bounds only.
    pub fn new(model: &Model) -> Self {
        let generics = &model.input.generics;
        let (name, arguments) = (&model.input.ident, generics.split_for_impl().1);
        let parameters = generics.params.iter().cloned().map(|mut parameter| {
            match &mut parameter {
                GenericParam::Type(parameter) => parameter.default = None,
                GenericParam::Const(parameter) => parameter.default = None,
                GenericParam::Lifetime(_) => {}
            }
            parameter
        });
        let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        Self {
            parameters: quote!(#(#parameters,)*),
            ty: quote!(#name #arguments),
            predicates: quote!(#(#predicates,)*),
        }
    }

    /// The header with the bounds that were `inferred`, unless `bound = "..."` replaces them.
    pub fn bounded(model: &Model, inferred: TokenStream) -> Self {
        let added = match &model.options.bound {
            Some(predicates) => quote!(#(#predicates,)*),
            None => inferred,
        };
        Self::new(model).and(added)
    }

    pub fn and(&self, more: TokenStream) -> Self {
        let Self { parameters, ty, predicates } = self;
        Self {
            parameters: parameters.clone(),
            ty: ty.clone(),
            predicates: quote!(#predicates #more),
        }
    }

    /// Adds the parameter `__S`: what a tensor is imported from.
    pub fn with_source(mut self) -> Self {
        self.parameters.extend(quote!(__S: __dlpack::Source,));
        self
    }

    pub fn implement(&self, the_trait: TokenStream, items: TokenStream) -> TokenStream {
        let Self { parameters, ty, predicates } = self;
        quote! {
            #[automatically_derived]
            impl<#parameters> #the_trait for #ty where #predicates { #items }
        }
    }

    pub fn inherent(&self, items: TokenStream) -> TokenStream {
        let Self { parameters, ty, predicates } = self;
        quote!(impl<#parameters> #ty where #predicates { #items })
    }
}

impl Model<'_> {
    /// Whether `tokens` depend on a type or const parameter. Lifetimes change no layout.
    pub fn is_generic(&self, tokens: impl ToTokens) -> bool {
        let generics = &self.input.generics;
        let mut names = Vec::new();
        for parameter in &generics.params {
            match parameter {
                GenericParam::Type(parameter) => names.push(&parameter.ident),
                GenericParam::Const(parameter) => names.push(&parameter.ident),
                GenericParam::Lifetime(_) => {}
            }
        }
        let is_parameter = |word: &Ident| word == "Self" || word == "self" || names.contains(&word);
        !names.is_empty() && mentions(&tokens.into_token_stream(), &is_parameter)
    }

    /// The bound `ty: the_trait`, if it depends on a parameter. Otherwise rustc checks it where it
    /// is used, and its error points at the field.
    pub fn bound(&self, ty: impl ToTokens, the_trait: TokenStream) -> Option<TokenStream> {
        self.is_generic(&ty).then(|| quote!(#ty: #the_trait,))
    }

    /// `tokens` for use in an impl of another type.
    pub fn without_self_type(&self, tokens: impl ToTokens) -> TokenStream {
        let arguments = self.input.generics.split_for_impl().1.as_turbofish();
        rewrite(&tokens.into_token_stream(), &|word, _| {
            (word == "Self").then(|| {
                let mut name = self.input.ident.clone();
                name.set_span(name.span().located_at(word.span()));
                quote!(#name #arguments)
            })
        })
    }

    /// `tokens`, which are not generic, for use outside any impl.
    pub fn freestanding(&self, tokens: impl ToTokens) -> TokenStream {
        rename_lifetimes(&self.input.generics, self.without_self_type(tokens), "static")
    }
}
