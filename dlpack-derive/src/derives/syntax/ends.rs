//! Generated code that rustc reports at the user's own tokens.

use super::trees;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote, quote_spanned};
use syn::Type;

/// The first and last span of some user tokens. Stable Rust cannot join spans, but rustc
/// underlines an expression from its first token to its last.
#[derive(Clone, Copy)]
pub struct Ends {
    pub first: Span,
    pub last: Span,
}

impl Ends {
    pub fn of(tokens: impl ToTokens) -> Self {
        let trees = trees(&tokens.into_token_stream());
        let span = |tree: Option<&TokenTree>| tree.map_or_else(Span::call_site, TokenTree::span);
        Self { first: span(trees.first()), last: span(trees.last()) }
    }

    /// A call of the runtime function at `path`, whose failure is reported at the user's tokens.
    pub fn call(self, path: TokenStream, arguments: impl ToTokens) -> TokenStream {
        let (path, arguments) = (respan(path, self.first), self.parenthesize(arguments));
        quote_spanned!(self.first=> __dlpack::#path #arguments)
    }

    pub fn parenthesize(self, inner: impl ToTokens) -> TokenStream {
        quote_spanned!(self.last=> (#inner))
    }

    /// `&(expression)`.
    pub fn borrow(self, expression: impl ToTokens) -> TokenStream {
        let expression = self.parenthesize(expression);
        quote_spanned!(self.first=> &#expression)
    }
}

/// `value`, which must be an integer, as an `i128`.
pub fn constant(value: &TokenStream) -> TokenStream {
    let at = Ends::of(value);
    let method = quote_spanned!(at.last=> to_i64);
    let arguments = quote_spanned!(at.first=> #value, __dlpack::Integer::#method);
    let integer = at.call(quote!(constant), arguments);
    quote!(#integer as __dlpack::i128)
}

/// The value of a field that no tensor fills: the `given` expression, or else the default of `ty`.
pub fn default_value(ty: &Type, given: Option<&TokenStream>) -> TokenStream {
    given.cloned().unwrap_or_else(|| {
        let at = Ends::of(ty);
        let method = quote_spanned!(at.last=> default);
        let function = quote_spanned!(at.first=> <#ty as __dlpack::Default>::#method);
        quote!(#function())
    })
}

fn respan(tokens: TokenStream, span: Span) -> TokenStream {
    let mut placed = TokenStream::new();
    for mut tree in tokens {
        tree.set_span(span);
        placed.append(tree);
    }
    placed
}
