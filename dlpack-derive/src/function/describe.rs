//! The constant that describes a function to the runtime.

use super::model::{Model, Parameter, Role};
use crate::derives::shared_lists::SharedList;
use proc_macro2::TokenStream;
use quote::quote;

impl Model<'_> {
    /// The items that every host's entry starts with: the alias of the runtime, the checks, and the
    /// constant `__FUNCTION`.
    pub fn description(&self) -> TokenStream {
        let (runtime, name, checks) = (&self.options.runtime, self.name(), self.checks());
        let type_parameters = self.type_parameters().into_iter().map(|(parameter, dtypes)| {
            let (name, count) = (parameter.ident.to_string(), dtypes.len());
            quote!((#name, #count))
        });
        let tensors: Vec<_> =
            self.tensors().map(|(tensor, list)| self.describe(tensor, list)).collect();
        let instances = self.instances().into_iter().map(|choices| self.choose(&choices));
        let tensors = quote!(&[#(#tensors),*]);
        let for_hosts = self.host_fields();
        quote! {
            #[allow(unused_imports)]
            use #runtime::__private::{self as __dlpack, Lacks as _, OnlyPython as _, Otherwise as _, Unmet as _};
            #checks
            const __FUNCTION: &__dlpack::Function = &__dlpack::Function {
                name: #name,
                type_parameters: &[#(#type_parameters),*],
                instances: &[#({ #instances #tensors }),*],
                #for_hosts
            };
        }
    }

    fn describe(&self, tensor: &Parameter, list: &SharedList) -> TokenStream {
        let (name, ty, options) = (tensor.label(), self.checked(tensor), &tensor.options);
        let axes = self.names.axes(list);
        let device = options.device.as_ref().map(|device| &device.value.1).into_iter();
        let copy = options.copy.as_ref().map(|_| quote!(.copy()));
        let cast = options.cast.as_ref().map(|_| quote!(.cast()));
        let is_output = self.role(tensor) == Role::Output;
        quote! {
            __dlpack::TensorParameter::new::<#ty, _>(
                #name,
                const {
                    &__dlpack::Signature::around(<#ty as __dlpack::Importable>::SIGNATURE)
                        .shape_list(const { #axes }) #(.on(__dlpack::ffi::#device))* #copy #cast
                },
                #is_output,
            )
        }
    }

    /// An expression for the `Sizes` that the caller passes as numbers. It may use `?`.
    pub fn passed_sizes(&self) -> TokenStream {
        let names = &self.names;
        let statements = self.with_role(Role::Value).filter_map(|value| {
            let (name, label, ty, slot) = (value.variable(), value.label(), self.checked(value), names.slot(value.name)?);
            Some(match names.is_rest(value.name) {
                true => quote!(__sizes.set_rest(#label, __dlpack::AsRef::as_ref(&__dlpack::integers::<#ty>(&#name, #label)?))?;),
                false => quote!(__sizes.set(#label, #slot, __dlpack::integer::<#ty>(&#name, #label)?)?;),
            })
        });
        quote!({
            #[allow(unused_mut)]
            let mut __sizes = __dlpack::Sizes::new("");
            #(#statements)*
            __sizes
        })
    }
}
