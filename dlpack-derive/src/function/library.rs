//! What `c_library!` and `tvm_library!` find under a function's name: a module, as PyO3's macros do.

use super::invoke::allowances;
use super::model::{Model, Parameter, Role};
use super::python;
use crate::derives::errors::Errors;
use crate::derives::syntax::{Ends, mentions};
use proc_macro2::{Literal, TokenStream};
use quote::{ToTokens, format_ident, quote};
use std::hash::{DefaultHasher, Hash, Hasher};
use syn::Visibility;

/// The module, and the constants of its `Entry`. With `python` it takes over the items of PyO3's module.
/// After `errors` it has the same names, so that no list of functions gives a second error.
pub fn function(model: &Model, visibility: &Visibility, errors: &Errors) -> TokenStream {
    let (runtime, name, valid) =
        (&model.options.runtime, &model.signature.ident, errors.is_empty());
    let python =
        model.options.python.as_ref().map(|_| python::definition(model, visibility, valid));
    let (entry, definition): (Vec<_>, Vec<_>) = python.into_iter().unzip();
    let (allow, takes_stream) = (allowances(), model.takes_stream());
    let tokens = model.tokens_macro(visibility, valid);
    let constant = match valid {
        true => {
            [model.description(), model.library_checks(), quote!(__FUNCTION)].into_iter().collect()
        }
        // rustc shows each error once, and asks no more of a constant that has one.
        false => errors.to_token_stream(),
    };
    quote! {
        #(
            #runtime::__private::with_python!(#definition);
            #runtime::__private::without_python!(mod #entry {});
        )*

        #[doc(hidden)]
        #[allow(dead_code, non_local_definitions, unreachable_pub, unused_imports, unused_macros)]
        #visibility mod #name {
            #(pub use super::#entry::*;)*
            #tokens
            pub enum Entry {}
        }

        #[doc(hidden)]
        #[allow(dead_code)]
        #allow
        impl #name::Entry {
            pub const TAKES_STREAM: ::core::primitive::bool = #takes_stream;
            pub const FUNCTION: &'static #runtime::__private::Function = { #constant };
        }
    }
}

/// The name becomes part of a symbol.
pub fn check_name(model: &Model, errors: &mut Errors) {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (name, options) = (model.name(), &model.options);
    let message = if options.library().is_some() && (name.is_empty() || !name.chars().all(is_plain))
    {
        "a symbol needs a name of ASCII letters, digits and `_`; give it one with `name = \"...\"`"
    } else if options.c.is_some() && name == "last_error" {
        "`c_library!` exports a `last_error` of its own; give this function another name, or `name = \"...\"`"
    } else if options.tvm.is_some() && name.starts_with('_') {
        "TVM keeps the names that start with `_`; give this function another name, or `name = \"...\"`"
    } else {
        return;
    };
    match &options.name {
        Some(given) => errors.at(&given.value, message),
        None => errors.at(&model.signature.ident, message),
    }
}

impl Model<'_> {
    /// A macro that passes the function's name, and for C its parameters, to another.
    fn tokens_macro(&self, visibility: &Visibility, valid: bool) -> TokenStream {
        let (name, own) = (self.name(), &self.signature.ident);
        let passed = self.parameters.iter().filter(|parameter| self.role(parameter) != Role::Size);
        let parameters = (0..passed.count() + usize::from(self.takes_stream())).map(|k| {
            let (parameter, k) = (format_ident!("__parameter_{k}"), Literal::usize_unsuffixed(k));
            quote!(#parameter #k)
        });
        let hosts = [
            ("c", &self.options.c, quote!(#name [#(#parameters)*])),
            ("tvm", &self.options.tvm, quote!(#name)),
        ];
        let arms = hosts.into_iter().map(|(host, option, tokens)| {
            let message = format!(
                "`{own}` is not meant for this host; add `{host}` to its `#[dlpack_function(...)]`"
            );
            let body = match option {
                _ if !valid => quote!(),
                Some(_) => quote!($($then)*!(#tokens $($more)*);),
                None => quote!(::core::compile_error!(#message);),
            };
            let host = format_ident!("{host}");
            quote!((#host, [$($then:tt)*], $($more:tt)*) => { #body };)
        });

        // Another crate can reach only a macro that is at this one's root, where its name must be unique.
        let mut hasher = DefaultHasher::new();
        format!("{:?} {:?}", own.span(), proc_macro2::Span::call_site()).hash(&mut hasher);
        let unique = format_ident!("__dlpack_{}_{:x}", own, hasher.finish());
        let (export, visibility) = match visibility {
            Visibility::Public(_) => (quote!(#[doc(hidden)] #[macro_export]), quote!(pub)),
            _ => (quote!(), quote!(pub(crate))),
        };
        quote! {
            #export
            macro_rules! #unique { #(#arms)* }
            #visibility use #unique as dlpack_function_with_c_or_tvm;
        }
    }

    /// Whether C passes a stream. The number of parameters is fixed before any type is known.
    fn takes_stream(&self) -> bool {
        self.tensors().any(|(tensor, _)| is_spelt_for_devices(tensor))
    }

    fn library_checks(&self) -> TokenStream {
        let scalars = self.with_role(Role::Value).map(|value| {
            let scalar = self.as_scalar(value);
            Ends::of(&value.syntax.ty).call(quote!(check::scalar), quote!(#scalar::KIND.is_some()))
        });
        let lacks_stream = self.options.c.is_some() && !self.takes_stream();
        let tensors =
            self.tensors().enumerate().filter(|_| lacks_stream).map(|(k, (tensor, _))| {
                let parameter = quote!(&__FUNCTION.instances[0][#k]);
                Ends::of(tensor.ty()).call(quote!(check::needs_no_stream), parameter)
            });
        let checks = scalars.chain(tensors);
        quote!(#(const _: () = #checks;)*)
    }
}

fn is_spelt_for_devices(tensor: &Parameter) -> bool {
    let types = ["DeviceSlice", "DeviceSliceMut", "TensorView", "TensorViewMut"];
    match &tensor.options.device {
        Some(device) => device.value.1 != "kDLCPU",
        None => {
            mentions(&tensor.ty().to_token_stream(), &|word| types.iter().any(|name| word == name))
        }
    }
}
