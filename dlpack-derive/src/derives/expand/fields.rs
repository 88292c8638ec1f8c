//! What each role asks of its field's type, and how generated code names the user's own tokens.

use super::Job;
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::Field;
use crate::derives::syntax::{Ends, rewrite};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::Type;

/// `<ty as the_trait>::name`. If `ty` lacks the trait, every such use gives the very same error at
/// the field, which rustc shows once.
pub fn item(ty: &Type, the_trait: &str, name: &str) -> TokenStream {
    Ends::of(ty).item(ty, the_trait, name)
}

impl Job<'_> {
    /// The fields that hold metadata, each with the runtime trait that judges its type.
    pub(super) fn metadata(&self) -> impl Iterator<Item = (&Field<'_>, &'static str)> {
        let imports = self.derive == Derive::FromDlpack;
        self.model.fields.iter().enumerate().filter_map(move |(index, field)| {
            let judge = match (field.options.role.as_ref().map(|role| role.value), imports) {
                (Some(Role::Data), _) => return None,
                (Some(Role::Shape | Role::Strides), _) => "Sizes",
                (Some(Role::Offset), _) => "Size",
                (Some(Role::Device), false) => "ToDevice",
                (Some(Role::Device), true) => "FromDevice",
                (Some(Role::Dtype), false) => "ToDtype",
                (Some(Role::Dtype), true) => "FromDtype",
                (None, _) => self.model.is_listed(index).then_some("Size")?,
            };
            Some((field, judge))
        })
    }

    /// The type of a metadata field, named through its judge. A wrong type then gives the judge's
    /// one error, and none from the functions that it is passed to.
    pub(super) fn judged(&self, field: &Field) -> TokenStream {
        let judge = self.metadata().find(|(other, _)| other.member == field.member);
        match judge.filter(|_| !self.model.is_generic(field.ty())) {
            Some((_, judge)) => item(field.ty(), judge, "Same"),
            None => field.ty().to_token_stream(),
        }
    }

    /// The bounds that the metadata fields of a generic type need.
    pub(super) fn metadata_bounds(&self) -> TokenStream {
        let bounds = self.metadata().map(|(field, judge)| {
            let name = match judge {
                "Sizes" if self.derive == Derive::FromDlpack => "FromIntegers",
                judge => judge,
            };
            let name = Ident::new(name, Span::call_site());
            self.model.bound(field.ty(), quote!(__dlpack::#name))
        });
        quote!(#(#bounds)*)
    }

    /// A variable that the user's expressions can see, even where a `macro_rules!` wrote them.
    pub(super) fn variable(&self, name: &str, at: Span) -> Ident {
        Ident::new(name, at.resolved_at(self.model.input.ident.span()))
    }

    /// The `self` of a generated method.
    pub(super) fn receiver(&self) -> Ident {
        self.variable("self", Span::call_site())
    }

    /// `expression` with each `self` made the variable `name`.
    pub(super) fn over(&self, name: &str, expression: &TokenStream) -> TokenStream {
        rewrite(expression, &|word, _| {
            (word == "self").then(|| self.variable(name, word.span()).into_token_stream())
        })
    }
}
