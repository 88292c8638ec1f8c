//! The user's own expressions, as generated code holds them.

use super::Job;
use crate::derives::attributes::Setting;
use crate::derives::model::Model;
use crate::derives::syntax::{Ends, rewrite};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

impl Job<'_> {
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

    /// A `data` or `data_mut` expression over the variable `name`, coerced to a slice.
    pub(super) fn slice(&self, name: &str, expression: &TokenStream, mutable: bool) -> TokenStream {
        let span = Ends::of(expression).first;
        let (data, expression) = (self.variable("__data", span), self.over(name, expression));
        let mutable = mutable.then(|| quote_spanned!(span=> mut));
        quote_spanned!(span=> { let #data: &#mutable [_] = #expression; #data })
    }

    /// The element type of a `device_data` expression over `__self`, as a `PhantomData`.
    pub(super) fn device_element(&self, expression: &TokenStream) -> TokenStream {
        Ends::of(expression).call(quote!(device_element_of), self.over("__self", expression))
    }

    /// The region that `device_data` lends, or for an exclusive borrow `device_data_mut`.
    pub(super) fn device_region(&self, mutable: bool) -> TokenStream {
        let (this, options) = (self.receiver(), &self.model.options);
        let closure = |setting: &Option<Setting<TokenStream>>| {
            let expression = &setting.as_ref()?.value;
            let value = self.variable("__self", Span::call_site());
            let result = Ends::of(expression).call(quote!(Ok), self.over("__self", expression));
            Some(quote!(|#value| #result))
        };
        let (shared, exclusive) = (closure(&options.data), closure(&options.data_mut));
        match mutable {
            true => quote!(__dlpack::device_region_mut(#this, #exclusive, #shared)?),
            false => quote!(__dlpack::device_region(#this, #shared)?),
        }
    }

    /// The type's `check`, as a closure that gives a `Result<(), Failure>`.
    pub(super) fn check(&self) -> Option<TokenStream> {
        verdict(self.model).filter(|_| self.valid)
    }
}

/// The closure of [`Job::check`], which a record needs too.
pub fn verdict(model: &Model) -> Option<TokenStream> {
    let check = &model.options.check.as_ref()?.value;
    let at = Ends::of(check);
    let value = Ident::new("__checked", at.last.resolved_at(model.input.ident.span()));
    let (check, argument) = (quote_spanned!(at.first=> (#check)), at.parenthesize(&value));
    let verdict = at.call(quote!(Verdict::into_result), quote!(#check #argument));
    Some(quote!(|#value| #verdict))
}

/// The value called `name`, or `fallback` if that names only a type.
pub fn value_or(name: &Ident, ty: TokenStream, fallback: TokenStream) -> TokenStream {
    quote!({ const __VALUE: #ty = #fallback; { use #name as __VALUE; __VALUE } })
}

/// Declares a function that asks `Element` of the data, and calls it. rustc names the function
/// whose bound is unmet, so this one stands in for the runtime's, which is hidden.
pub fn of_elements(
    at: Ends,
    keywords: TokenStream,
    rest: TokenStream,
    argument: TokenStream,
) -> TokenStream {
    let (name, argument) = (Ident::new("__data_is_elements", at.first), at.parenthesize(argument));
    quote!({ #keywords #name #rest #name #argument })
}
