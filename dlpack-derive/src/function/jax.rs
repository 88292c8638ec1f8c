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

    /// Whether it is a plain scalar, which the entry takes as a `Constant` that refuses a tracer.
    pub fn is_constant(&self, parameter: &Parameter) -> bool {
        !self.is_method
            && self.role(parameter) == Role::Value
            && !parameter.is_optional()
            && !self.keeps_its_object(parameter)
    }
}
