//! `#[dlpack_function]`: options, then the model, then the rules, then the expansion.
//!
//! The user's function is emitted as it was written, less our attributes. `describe` writes the
//! constant that describes it, `invoke` the code that takes its parameters and calls it, and `python`
//! the entry through which Python reaches both. `runner` and `library` add what the other hosts need.

mod checks;
mod describe;
mod help;
mod invoke;
mod jax;
mod library;
mod model;
mod options;
mod python;
mod rules;
mod runner;

use crate::derives::errors::Errors;
use crate::derives::syntax::is_named;
use model::{Model, Role};
use options::FunctionOptions;
use proc_macro2::{Ident, Span, TokenStream};
use quote::quote;
use syn::{Attribute, FnArg, ImplItem, Item, ItemFn, ItemImpl, Pat, Signature, parse_quote};

pub fn expand(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let options = FunctionOptions::read(options, &mut errors);
    let items = match syn::parse2(item.clone()) {
        Ok(Item::Fn(function)) => free_function(function, &options, &mut errors),
        Ok(Item::Impl(block)) => methods(block, &options, &mut errors),
        Ok(_) => {
            let message = "`#[dlpack_function]` goes on a function, or above the `#[pymethods]` of an `impl` block";
            errors.at(Ident::new("dlpack_function", Span::call_site()), message);
            item
        }
        // rustc reports it.
        Err(_) => item,
    };
    quote!(#errors #items)
}

fn free_function(
    mut function: ItemFn,
    options: &FunctionOptions,
    errors: &mut Errors,
) -> TokenStream {
    if let Some(receiver) = function.sig.receiver() {
        errors.at(receiver, "for a method, put `#[dlpack_function(python)]` above the `#[pymethods]` of its `impl` block");
        strip(&mut function.attrs, &mut function.sig);
        return quote!(#function);
    }
    let model = Model::new(&function.attrs, &function.sig, options, false, errors);
    rules::check(&model, errors);
    rules::every_list_is_used(options, &[&function.sig], errors);
    library::check_name(&model, errors);
    let binding = match (&options.python, errors.is_empty()) {
        _ if options.library().is_some() => library::function(&model, &function.vis, errors),
        (Some(_), valid) => python::function(&model, &function.vis, valid),
        (None, true) => invoke::with_no_host(&model),
        (None, false) => TokenStream::new(),
    };
    mark_used(&listed_values(&model), &mut function.sig);
    strip(&mut function.attrs, &mut function.sig);
    quote!(#function #binding)
}

/// Moves each method that has a `#[dlpack]` parameter to a plain `impl`, and leaves its entry behind.
fn methods(mut block: ItemImpl, options: &FunctionOptions, errors: &mut Errors) -> TokenStream {
    rules::check_block(&block, options, errors);
    if let Some(host) = options.library().filter(|_| options.python.is_some()) {
        errors.at(host, format!("only Python can call a method; remove `{host}`"));
    }
    let (mut plain, mut entries) = (Vec::new(), TokenStream::new());
    for item in std::mem::take(&mut block.items) {
        match item {
            ImplItem::Fn(method) if has_options(&method.sig) => plain.push(method),
            other => block.items.push(other),
        }
    }
    let signatures: Vec<_> = plain.iter().map(|method| &method.sig).collect();
    rules::every_list_is_used(options, &signatures, errors);
    for method in &mut plain {
        let model = Model::new(&method.attrs, &method.sig, options, true, errors);
        rules::check(&model, errors);
        if errors.is_empty() {
            entries.extend(python::method(&model));
        }
        mark_used(&listed_values(&model), &mut method.sig);
        strip(&mut method.attrs, &mut method.sig);
    }
    block.items.push(ImplItem::Verbatim(entries));
    let class = &block.self_ty;
    quote!(impl #class { #(#plain)* } #block)
}

/// The parameters that the caller passes, and that a list names.
fn listed_values(model: &Model) -> Vec<Ident> {
    let names = model.with_role(Role::Value).map(|value| value.name);
    names.filter(|name| model.names.slot(name).is_some()).cloned().collect()
}

/// The list uses such a parameter though the body may not, and an underscore would rename it for callers.
fn mark_used(names: &[Ident], signature: &mut Signature) {
    for input in &mut signature.inputs {
        let FnArg::Typed(typed) = input else { continue };
        if matches!(&*typed.pat, Pat::Ident(pattern) if names.contains(&pattern.ident)) {
            typed.attrs.push(parse_quote!(#[allow(unused_variables)]));
        }
    }
}

fn has_options(signature: &Signature) -> bool {
    let is_ours = |attribute: &Attribute| attribute.path().is_ident("dlpack");
    signature
        .inputs
        .iter()
        .any(|input| matches!(input, FnArg::Typed(typed) if typed.attrs.iter().any(is_ours)))
}

/// Removes our attributes and PyO3's, which belong to the entry.
fn strip(attributes: &mut Vec<Attribute>, signature: &mut Signature) {
    attributes
        .retain(|attribute| !is_named(attribute, &["pyfunction", "pyo3", "new", "staticmethod"]));
    for input in &mut signature.inputs {
        if let FnArg::Typed(typed) = input {
            typed.attrs.retain(|attribute| !is_named(attribute, &["dlpack", "pyo3"]));
        }
    }
}
