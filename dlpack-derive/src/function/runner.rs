//! The part of a function's description that hosts other than eager Python need: what the caller passes,
//! and how to run the function from a slice of scalars.

use super::model::{Model, Parameter, Role, name_and_argument};
use crate::derives::syntax::{bare, is_named};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{ReturnType, Type};

impl Model<'_> {
    /// The fields `doc`, `help`, `passed`, `scalars` and `runner`.
    pub fn host_fields(&self) -> TokenStream {
        let docs = self.attributes.iter().filter(|attribute| is_named(attribute, &["doc"]));
        let docs = docs.filter_map(|doc| Some(&doc.meta.require_name_value().ok()?.value));
        let help = self.help().join("\n");
        let doc = quote!(doc: &[#(#docs),*], help: #help);
        if self.is_method {
            // Its types may name `Self`, which a constant inside it cannot.
            return quote!(#doc, passed: &[], scalars: &[], runner: __dlpack::Err("it is a method"));
        }
        let passed = self.parameters.iter().filter_map(|parameter| self.position(parameter));
        let scalars = self.with_role(Role::Value).map(|value| self.describe_scalar(value));
        let runner = self.runner();
        quote!(#doc, passed: &[#(#passed),*], scalars: &[#(#scalars),*], runner: #runner)
    }

    fn position(&self, parameter: &Parameter) -> Option<TokenStream> {
        let is_it = |other: &Parameter| other.name == parameter.name;
        if let Some(index) = self.with_role(Role::Value).position(is_it) {
            return Some(quote!(__dlpack::Position::Scalar(#index)));
        }
        let index = self.tensors().position(|(tensor, _)| is_it(tensor))?;
        let is_optional = parameter.is_optional();
        Some(quote!(__dlpack::Position::Tensor { index: #index, is_optional: #is_optional }))
    }

    /// The type through which generated code converts a value.
    pub fn as_scalar(&self, value: &Parameter) -> TokenStream {
        let ty = match self.names.slot(value.name) {
            Some(_) => self.checked(value),
            None => self.outside(&value.syntax.ty),
        };
        quote!(__dlpack::AsScalar::<#ty>)
    }

    fn describe_scalar(&self, value: &Parameter) -> TokenStream {
        let (name, scalar) = (value.label(), self.as_scalar(value));
        let default = match value.options.default.as_ref().map(|default| &default.value) {
            Some(default) if !value.is_optional() => {
                quote!(__dlpack::Some(|| #scalar::write(#default, #name)))
            }
            _ => quote!(__dlpack::None),
        };
        quote!(__dlpack::ScalarParameter { name: #name, kind: #scalar::KIND, default: #default })
    }

    fn runner(&self) -> TokenStream {
        if self.returns_a_value() {
            return quote!(__dlpack::Err("it returns a value"));
        }
        let (mut reasons, mut reads) = (TokenStream::new(), TokenStream::new());
        for (index, value) in self.with_role(Role::Value).enumerate() {
            let (variable, name, scalar) = (value.variable(), value.label(), self.as_scalar(value));
            let reason = format!("only Python can pass the type of `{name}`");
            reasons.extend(quote!(if #scalar::KIND.is_none() { __dlpack::Err(#reason) } else));
            reads.extend(quote!(let #variable = #scalar::read(__scalars.get(#index), #name)?;));
        }
        let (sizes, invocation) = (self.passed_sizes(), self.invocation(&self.no_value()));
        quote! {
            #reasons {
                #[allow(unused_variables)]
                __dlpack::Ok(__dlpack::Runner {
                    sizes: |__scalars| { #reads __dlpack::Ok(#sizes) },
                    body: |__scalars, mut __arguments| { #reads #invocation },
                })
            }
        }
    }

    /// It goes by the spelling, since a result may be an `impl Trait`, which no constant can name.
    fn returns_a_value(&self) -> bool {
        let ReturnType::Type(_, ty) = &self.signature.output else { return false };
        let value = match name_and_argument(ty) {
            Some((name, Some(value))) if name.to_string().ends_with("Result") => value,
            _ => bare(ty),
        };
        self.options.is_python_alone()
            && self.with_role(Role::Output).next().is_none()
            && !matches!(value, Type::Tuple(tuple) if tuple.elems.is_empty())
    }
}
