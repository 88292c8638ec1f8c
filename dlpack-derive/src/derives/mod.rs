//! The derives, as a function from tokens to tokens: attributes, then the model, then the rules,
//! then the expansion. Nothing here touches `proc_macro`, so tests and fuzzers can include it.

pub mod attributes;
mod element;
pub mod errors;
pub mod expand;
mod model;
mod record;
mod rules;
pub mod shared_lists;
pub mod syntax;

use errors::Errors;
use model::Model;
use proc_macro2::TokenStream;
use quote::quote;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Derive {
    IntoDlpack,
    FromDlpack,
    AsDlpack,
    AsDlpackMut,
    Element,
    IntoTensors,
    FromTensors,
}

/// Expands one derive on the item `input`.
///
/// Two derives on one type report a shared mistake in the same words at the same tokens, which
/// rustc then shows once.
pub fn expand(derive: Derive, input: TokenStream) -> TokenStream {
    let input = match syn::parse2(input) {
        Ok(input) => input,
        Err(error) => return error.into_compile_error(),
    };
    let mut errors = Errors::default();
    if matches!(derive, Derive::IntoTensors | Derive::FromTensors) {
        let items = record::expand(derive, &input, &mut errors);
        return quote!(#errors #items);
    }
    let model = Model::new(&input, &mut errors);
    let items = if derive == Derive::Element {
        element::expand(&model, &mut errors)
    } else {
        rules::check(&model, derive, &mut errors);
        expand::items(&model, derive, errors.is_empty())
    };
    quote!(#errors #items)
}
