//! The rules that depend on types, as calls of the runtime's `const fn`s at the user's tokens.
//!
//! Every dtype is listed, so nothing here is generic, and `cargo check` sees it all. As in the derives,
//! a type is named through an alias that checks it, so that a mistake gives one error.

use super::model::{Model, Parameter, Role};
use crate::derives::expand::{probes, through};
use crate::derives::shared_lists::{SharedList, Size};
use crate::derives::syntax::{Ends, borrows_from, constant, mentions};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Type, TypeParam, WherePredicate};

impl Model<'_> {
    /// The aliases, and the other checks, as items.
    pub fn checks(&self) -> TokenStream {
        let mut items = TokenStream::new();
        for (parameter, dtypes) in self.type_parameters() {
            items.extend(self.dtype_aliases(parameter, dtypes));
        }
        // What holds for one instance holds for all, or fails at run time as any mismatch does.
        let first = self.choose(&self.instances()[0]);
        for parameter in &self.parameters {
            let Some(checks) = self.type_checks(parameter) else { continue };
            let alias = alias_of(parameter);
            items.extend(quote!(type #alias = __dlpack::Checked<{ #first #checks true }>;));
        }
        for (tensor, list) in self.tensors() {
            let checks = self.signature_checks(tensor, list);
            items.extend(quote!(#(const _: () = { #first #checks };)*));
        }
        items
    }

    /// Items that give each type parameter one of its dtypes, for the rest of a block.
    pub fn choose(&self, choices: &[usize]) -> TokenStream {
        let item = |((parameter, dtypes), &choice): ((&TypeParam, &[Type]), &usize)| {
            let (name, ty) =
                (&parameter.ident, through(&dtype_alias(parameter, choice), &dtypes[choice]));
            quote!(#[allow(dead_code)] type #name = #ty;)
        };
        self.type_parameters().into_iter().zip(choices).map(item).collect()
    }

    /// How generated code names the type of a tensor or a size, less any `Option`.
    pub fn checked(&self, parameter: &Parameter) -> TokenStream {
        through(&alias_of(parameter), self.held_type(parameter))
    }

    /// The type that generated code holds. For a size that is a slice it is a `Vec`.
    fn held_type(&self, parameter: &Parameter) -> TokenStream {
        match (self.role(parameter), parameter.ty()) {
            (Role::Size, Type::Reference(reference)) => match &*reference.elem {
                Type::Slice(slice) => {
                    let integer = &slice.elem;
                    quote!(__dlpack::Vec<#integer>)
                }
                other => other.to_token_stream(),
            },
            (_, ty) => self.outside(ty),
        }
    }

    /// Asks of each dtype whether it is an element, and meets the bounds that name no other parameter.
    fn dtype_aliases(&self, parameter: &TypeParam, dtypes: &[Type]) -> TokenStream {
        let (name, generics) = (&parameter.ident, &self.signature.generics);
        let stands_alone = |tokens: &dyn ToTokens| {
            let is_other = |word: &Ident| word == "Self" || (word != name && self.is_generic(word));
            let tokens = tokens.to_token_stream();
            !mentions(&tokens, &is_other) && !borrows_from(generics, &tokens)
        };
        let bounds = parameter.bounds.iter().filter(|bound| stands_alone(bound));
        let predicates = generics.where_clause.iter().flat_map(|clause| &clause.predicates);
        let predicates = predicates.filter(|predicate| {
            matches!(predicate, WherePredicate::Type(_))
                && self.is_generic(predicate)
                && stands_alone(predicate)
        });
        let (probe, label) = (format_ident!("__BoundsOf{name}"), name.to_string());
        let aliases = dtypes.iter().enumerate().map(|(choice, ty)| {
            let (alias, element, text) = (
                dtype_alias(parameter, choice),
                probes(ty, quote!(ELEMENT)),
                ty.to_token_stream().to_string(),
            );
            let check = Ends::of(ty).call(
                quote!(check::listed_dtype),
                quote!(#text, #label, #element #probe::<#ty>::HOLD),
            );
            quote!(type #alias = __dlpack::Checked<{ #check; true }>;)
        });
        quote! {
            struct #probe<T>(T);
            impl<T> __dlpack::Unmet for #probe<T> {}
            #[allow(dead_code)]
            impl<#name: #(#bounds +)*> #probe<#name> where #(#predicates,)* {
                const HOLD: bool = true;
            }
            #(#aliases)*
        }
    }

    /// Statements that check which traits a parameter's type has.
    fn type_checks(&self, parameter: &Parameter) -> Option<TokenStream> {
        let (ty, at, options) =
            (self.held_type(parameter), Ends::of(parameter.ty()), &parameter.options);
        let names = &self.names;
        let check = match self.role(parameter) {
            Role::Input | Role::Output => {
                let is_tensor = at.call(
                    quote!(check::parameter),
                    probes(&ty, quote!(BORROWS BORROWS_MUT IMPORTABLE)),
                );
                let is_mutable = probes(&ty, quote!(BORROWS_MUT));
                let is_output = options
                    .output
                    .iter()
                    .map(|key| Ends::of(key).call(quote!(check::output), &is_mutable));
                let is_read = options.copying().into_iter().map(|key| {
                    let word = key.to_string();
                    Ends::of(key).call(quote!(check::is_read), quote!(#word, #is_mutable))
                });
                quote!(#is_tensor #(; #is_output)* #(; #is_read)*)
            }
            Role::Size | Role::Value if names.is_rest(parameter.name) => {
                at.call(quote!(check::rest_parameter), probes(&ty, quote!(INTEGERS)))
            }
            Role::Size | Role::Value if names.slot(parameter.name).is_some() => {
                at.call(quote!(check::integer), probes(&ty, quote!(INTEGER)))
            }
            Role::Size | Role::Value => return None,
        };
        Some(quote!(#check;))
    }

    /// The checks of a tensor's attributes against the signature of its type.
    fn signature_checks(&self, tensor: &Parameter, list: &SharedList) -> Vec<TokenStream> {
        let (ty, axes) = (self.checked(tensor), self.names.axes(list));
        let (data, is_concrete) =
            (quote!(<#ty as __dlpack::Importable>::SIGNATURE), !self.is_generic(tensor.ty()));
        let arguments = quote!(#data, #axes, __dlpack::None, &[], false, #is_concrete);
        let mut checks = vec![Ends::of(&list.brackets).call(quote!(check::shape_list), arguments)];
        for size in list.sizes() {
            let Size::Constant(value) = size else { continue };
            checks.push(Ends::of(value).call(quote!(check::size), constant(value)));
        }
        if let Some((name, kind)) = tensor.options.device.as_ref().map(|device| &device.value) {
            checks.push(
                Ends::of(name)
                    .call(quote!(check::parameter_on), quote!(#data, __dlpack::ffi::#kind, #name)),
            );
        }
        for key in tensor.options.output.iter().chain(&tensor.options.cast) {
            let word = key.to_string();
            checks.push(Ends::of(key).call(quote!(check::has_dtype), quote!(#data, #word)));
        }
        checks
    }
}

fn alias_of(parameter: &Parameter) -> Ident {
    format_ident!("__type_of_{}", parameter.label())
}

fn dtype_alias(parameter: &TypeParam, choice: usize) -> Ident {
    format_ident!("__{}_{choice}", parameter.ident.to_string())
}
