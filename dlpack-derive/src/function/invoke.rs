//! The code that takes a call's parameters from the runtime, and calls the user's function.

use super::model::{Model, Parameter, Role};
use crate::derives::syntax::Ends;
use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::{ReturnType, Type};

impl Model<'_> {
    /// An expression over `__arguments` that gives a `Result`. It finds each passed value in its
    /// variable. `finish` is an expression over `__value`: what the function returned, or the `Ok` of that.
    pub fn invocation(&self, finish: &TokenStream) -> TokenStream {
        let (statements, call) = (self.take_parameters(), self.call());
        let at = self.result_place();
        let failure = quote_spanned!(at.first=> __dlpack::Returned(__error).into_failure());
        let instances = self.instances();
        let arms = instances.iter().enumerate().map(|(index, choices)| {
            let types = self.choose(choices);
            let pattern = if index + 1 == instances.len() { quote!(_) } else { quote!(#index) };
            quote! {
                #pattern => {
                    #types
                    #statements
                    match __dlpack::Returned(#call).into_result() {
                        __dlpack::Ok(__value) => __dlpack::Ok(#finish),
                        __dlpack::Err(__error) => __dlpack::Err(#failure),
                    }
                }
            }
        });
        quote!(match __arguments.instance() { #(#arms)* })
    }

    /// The end of an invocation whose function may return nothing but `()`.
    pub fn no_value(&self) -> TokenStream {
        let at = self.result_place();
        at.call(quote!(NoValue::no_value), quote_spanned!(at.first=> __value))
    }

    /// Where an error about the function's result points.
    pub fn result_place(&self) -> Ends {
        match &self.signature.output {
            ReturnType::Type(_, ty) => Ends::of(ty),
            ReturnType::Default => Ends::of(&self.signature.ident),
        }
    }

    /// Whatever can be refused is taken before the outputs are zeroed.
    fn take_parameters(&self) -> TokenStream {
        let take = |tensor: &Parameter| {
            let (name, ty) = (tensor.variable(), self.checked(tensor));
            let method = if tensor.is_optional() { quote!(take_optional) } else { quote!(take) };
            quote!(let #name = __arguments.#method::<#ty, _>()?;)
        };
        let sizes = self.with_role(Role::Size).map(|size| self.take_size(size));
        let inputs = self.with_role(Role::Input).map(take);
        let types = self.with_role(Role::Output).map(|output| self.checked(output));
        let checks =
            types.enumerate().map(|(index, ty)| quote!(__arguments.check_output::<#ty>(#index)?;));
        let outputs = self.with_role(Role::Output).map(|output| {
            let (name, ty) = (output.variable(), self.checked(output));
            quote!(let #name = __arguments.take_output::<#ty, _>()?;)
        });
        quote!(#(#sizes)* #(#inputs)* #(#checks)* __arguments.zero_outputs()?; #(#outputs)*)
    }

    fn take_size(&self, size: &Parameter) -> TokenStream {
        let (names, name, label, ty) =
            (&self.names, size.variable(), size.label(), self.checked(size));
        let slot = names.slot(size.name);
        let value = match (names.is_rest(size.name), size.is_optional()) {
            (false, false) => quote!(size::<#ty>(#label, #slot)),
            (false, true) => quote!(optional_size::<#ty>(#label, #slot)),
            (true, false) => quote!(rest::<#ty>(#label)),
            (true, true) => quote!(optional_rest::<#ty>(#label)),
        };
        quote!(let #name = __arguments.#value?;)
    }

    fn call(&self) -> TokenStream {
        let arguments = self.parameters.iter().map(|parameter| {
            let name = parameter.variable();
            match (self.role(parameter), parameter.ty(), parameter.is_optional()) {
                (Role::Size, Type::Reference(_), false) => quote!(&#name),
                (Role::Size, Type::Reference(_), true) => quote!(#name.as_deref()),
                _ => name.into_token_stream(),
            }
        });
        let receiver = self.signature.receiver().map(|receiver| {
            let this = receiver.self_token;
            quote!(#this,)
        });
        let (name, owner) = (&self.signature.ident, self.is_method.then(|| quote!(Self::)));
        let types = self.type_parameters().into_iter().map(|(parameter, _)| &parameter.ident);
        quote_spanned!(Span::call_site().located_at(name.span())=> #owner #name::<#(#types),*>(#receiver #(#arguments),*))
    }
}

/// With no host nothing calls the function, but its binding is checked all the same.
pub fn with_no_host(model: &Model) -> TokenStream {
    let (allow, description) = (allowances(), model.description());
    quote! {
        #allow
        const _: () = {
            #description
            let _ = __FUNCTION;
        };
    }
}

/// The lints that generated code may trip.
pub fn allowances() -> TokenStream {
    quote! {
        #[allow(deprecated, non_camel_case_types, unreachable_code, unused_qualifications)]
        #[allow(clippy::all, clippy::pedantic, clippy::nursery)]
    }
}
