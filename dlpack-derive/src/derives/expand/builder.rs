//! `#[dlpack(builder)]`: a builder whose type records which fields were set.

use super::generics::Header;
use crate::derives::model::{Field, Model};
use crate::derives::syntax::{default_value, is_phantom};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::GenericParam;

/// A field of the builder.
struct Slot<'a> {
    field: &'a Field<'a>,
    name: &'a Ident,
    ty: TokenStream,
    /// The type parameter that is `Missing` or `Given<ty>`. A field with a default has none.
    state: Option<Ident>,
}

pub struct Builder<'a> {
    model: &'a Model<'a>,
    name: Ident,
    slots: Vec<Slot<'a>>,
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Model<'a>) -> Option<Self> {
        model.options.builder.as_ref()?;
        let mut slots = Vec::new();
        for (index, field) in model.fields.iter().enumerate() {
            let name = field.syntax.ident.as_ref().filter(|_| field.name() != "build")?;
            let state = field.options.default.is_none().then(|| format_ident!("__F{index}"));
            if !is_phantom(field.ty()) {
                slots.push(Slot { field, name, ty: model.without_self_type(field.ty()), state });
            }
        }
        let span = Span::call_site().located_at(model.input.ident.span());
        let name = format_ident!("{}Builder", model.name(), span = span);
        matches!(model.input.data, syn::Data::Struct(_)).then_some(Self { model, name, slots })
    }

    /// The struct, which must stand where the user can name it.
    pub fn definition(&self, krate: &TokenStream) -> TokenStream {
        let Self { model, name, slots } = self;
        let Header { ty, predicates, .. } = Header::new(model);
        let predicates = model.without_self_type(predicates);
        let (vis, parameters) = (&model.input.vis, model.input.generics.params.iter());
        let states = self.states();
        let fields = slots.iter().map(|Slot { name, ty, state, .. }| match state {
            Some(state) => quote!(#name: #state),
            None => quote!(#name: ::core::option::Option<#ty>),
        });
        let doc = format!("Builds a `{0}` field by field. Made by `{0}::builder()`.", model.name());
        quote! {
            #[doc = #doc]
            #[must_use = "a builder does nothing until `build()` is called"]
            #[allow(deprecated)]
            #vis struct #name<#(#parameters,)* #(#states = #krate::__private::Missing,)*>
            where #predicates
            {
                #(#fields,)*
                __target: ::core::marker::PhantomData<fn() -> #ty>,
            }
        }
    }

    /// `builder()`, the setters and `build()`. `verify` ends `build()`, and returns `__value` if
    /// it is valid; it may rely on the bounds of `export`.
    pub fn impls(&self, export: &Header, verify: &TokenStream) -> TokenStream {
        let Self { model, name, slots } = self;
        let own = Header::new(model);
        let Header { parameters, predicates, .. } = &own;
        let predicates = model.without_self_type(predicates);
        let (vis, arguments, states) = (&model.input.vis, self.arguments(), self.states());
        let empty = slots.iter().map(|Slot { name, state, .. }| match state {
            Some(_) => quote!(#name: __dlpack::Missing),
            None => quote!(#name: __dlpack::None),
        });
        let start = own.inherent(quote! {
            /// Starts a builder, which has a setter for each field.
            #vis fn builder() -> #name<#arguments> {
                #name { #(#empty,)* __target: ::core::marker::PhantomData }
            }
        });
        let setters = slots.iter().map(|slot| self.setter(slot));
        let required = slots.iter().filter(|slot| slot.state.is_some()).map(|slot| slot.name);
        let build = self.build(export, verify);
        quote! {
            #start
            // Types that only lend their names to the error for a missing field.
            #[allow(non_camel_case_types)]
            pub mod __field { #(pub enum #required {})* }
            impl<#parameters #(#states,)*> #name<#arguments #(#states,)*> where #predicates {
                #(#setters)*
                #build
            }
        }
    }

    fn states(&self) -> Vec<&Ident> {
        self.slots.iter().filter_map(|slot| slot.state.as_ref()).collect()
    }

    /// The deriving type's own generic arguments, with a trailing comma.
    fn arguments(&self) -> TokenStream {
        let arguments = self.model.input.generics.params.iter().map(|parameter| match parameter {
            GenericParam::Lifetime(parameter) => parameter.lifetime.to_token_stream(),
            GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
            GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
        });
        quote!(#(#arguments,)*)
    }

    fn setter(&self, slot: &Slot) -> TokenStream {
        let Slot { name, ty, state, field } = slot;
        let (builder, vis, arguments) = (&self.name, &self.model.input.vis, self.arguments());
        let states = self.states().into_iter().map(|other| match state {
            Some(state) if state == other => quote!(__dlpack::Given<#ty>),
            _ => quote!(#other),
        });
        let wrap = match state {
            Some(_) => quote!(__dlpack::Given),
            None => quote!(__dlpack::Some),
        };
        let others = self.slots.iter().map(|other| other.name).filter(|other| other != name);
        let optional = if state.is_some() { "" } else { ", in place of its default" };
        let doc = format!("Sets `{}`{optional}.", field.name());
        quote! {
            #[doc = #doc]
            #[inline]
            #vis fn #name(self, #name: #ty) -> #builder<#arguments #(#states,)*> {
                #builder { #name: #wrap(#name), #(#others: self.#others,)* __target: self.__target }
            }
        }
    }

    fn build(&self, export: &Header, verify: &TokenStream) -> TokenStream {
        let model = self.model;
        let Header { ty: target, predicates, .. } = export;
        let (vis, name) = (&model.input.vis, &model.input.ident);
        let (predicates, verify) =
            (model.without_self_type(predicates), model.without_self_type(verify));
        let required = self.slots.iter().filter_map(|Slot { name, ty, state, .. }| {
            state.as_ref().map(|state| quote!(#state: __dlpack::IsGiven<#ty, __field::#name>,))
        });
        let defaults = model.without_self_type(super::import::default_bounds(model));
        let defaults = model.options.bound.is_none().then_some(defaults);
        let values = self.slots.iter().map(|Slot { name, ty, state, field }| {
            if state.is_some() {
                return quote!(#name: __dlpack::IsGiven::<#ty, __field::#name>::get(self.#name));
            }
            let default = model
                .without_self_type(default_value(field.ty(), field.options.default_expression()));
            quote!(#name: match self.#name {
                __dlpack::Some(__given) => __given,
                __dlpack::None => #default,
            })
        });
        let phantoms = model.fields.iter().filter(|field| is_phantom(field.ty()));
        let phantoms = phantoms.map(|field| &field.member);
        quote! {
            /// Makes the value.
            ///
            /// # Errors
            ///
            /// Fails if the layout does not fit the data, or if the type's `check` refuses.
            #vis fn build(self) -> __dlpack::Result<#target>
            where #(#required)* #predicates #defaults
            {
                let __value: #target =
                    #name { #(#values,)* #(#phantoms: ::core::marker::PhantomData,)* };
                #verify
            }
        }
    }
}
