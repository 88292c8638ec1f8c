//! What the Python entry does for JAX's tracers.

use super::model::{Model, Parameter, Role};
use proc_macro2::TokenStream;
use quote::quote;

impl Model<'_> {
    /// An arm for the `Result` of `PythonCall::new`, which fails for a tracer.
    pub fn tracer_arm(&self) -> TokenStream {
        let ident = format!("::{}", self.signature.ident);
        let scalars = self.scalars();
        let outcome = match self.is_method {
            true => quote!(__dlpack::Err(__dlpack::python::jax::eager_only(__FUNCTION))),
            false => quote!({
                static __TARGET: __dlpack::python::jax::Target =
                    __dlpack::python::jax::Target::new(__FUNCTION, ::core::concat!(::core::module_path!(), #ident));
                __dlpack::python::jax::trace(__py, &__TARGET, &__tensors, #scalars)
            }),
        };
        quote! {
            __dlpack::Err(__error) if __dlpack::python::jax::is_for_a_tracer(__py, &__error, &__tensors)? => {
                return #outcome;
            }
        }
    }

    /// An attribute with which a plain scalar refuses a tracer in our words.
    pub fn refuses_tracers(&self, parameter: &Parameter) -> Option<TokenStream> {
        let runtime = &self.options.runtime;
        let is_plain = self.role(parameter) == Role::Value && !self.keeps_its_object(parameter);
        is_plain.then(|| quote!(#[pyo3(from_py_with = #runtime::__private::python::jax::constant)]))
    }
}
