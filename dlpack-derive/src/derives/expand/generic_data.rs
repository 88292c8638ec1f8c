//! Judges a generic `data` field where it is defined, if no arguments could make it work.
//!
//! rustc answers a probe inside a generic impl for all arguments at once, but evaluates it only for
//! some. So the impl is of a type of our own, and is read with numbers as stand-ins. If they do not
//! meet the user's bounds, a trait's default answers, and the first use is judged instead.

use super::{Header, Job, probes};
use crate::derives::Derive;
use crate::derives::attributes::Role;
use crate::derives::model::{Field, Model};
use crate::derives::syntax::Ends;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::{GenericParam, Type};

/// The `data` field, if it is generic and can be judged.
pub fn field<'m, 'a>(model: &'m Model<'a>) -> Option<&'m Field<'a>> {
    let is_named = |ty: &Type, name: &str| ty.to_token_stream().to_string() == name;
    let generics = &model.input.generics;
    let data = model.field(Role::Data).filter(|data| model.is_generic(data.ty()))?;
    let is_parameter = generics.type_params().any(|p| is_named(data.ty(), &p.ident.to_string()));
    let has_stand_ins = generics.const_params().all(|p| is_named(&p.ty, "usize"));
    (has_stand_ins && !is_parameter).then_some(data)
}

impl Job<'_> {
    /// Tells the derive on a type around this one that some arguments may make it storage.
    pub(super) fn container(&self) -> Option<TokenStream> {
        let derive: u8 = match self.derive {
            Derive::FromDlpack => 0,
            Derive::IntoDlpack => 1,
            Derive::AsDlpack => 2,
            _ => return None,
        };
        let (header, the_trait) = (Header::new(self.model), quote!(__dlpack::Container<#derive>));
        self.model.is_generic(quote!(Self)).then(|| header.implement(the_trait, quote!()))
    }

    /// The statements that check `data`.
    pub(super) fn generic_data_checks(&self, data: &Field) -> TokenStream {
        let (model, ty, at) = (self.model, data.ty(), Ends::of(data.ty()));
        let generics = &model.input.generics;
        let (mut declared, mut names, mut stand_ins) = (Vec::new(), Vec::new(), Vec::new());
        let mut bounds = TokenStream::new();
        for parameter in &generics.params {
            match parameter {
                GenericParam::Lifetime(_) => {}
                GenericParam::Type(parameter) => {
                    let (name, own) = (&parameter.ident, &parameter.bounds);
                    let own = own.iter().filter(|bound| !is_relaxed(bound));
                    bounds.extend(quote!(#name: __dlpack::Parameter #(+ #own)*,));
                    declared.push(quote!(#name));
                    names.push(name);
                    stand_ins.push(None);
                }
                GenericParam::Const(parameter) => {
                    let (name, ty) = (&parameter.ident, &parameter.ty);
                    declared.push(quote!(const #name: #ty));
                    names.push(name);
                    stand_ins.push(Some(quote!(1)));
                }
            }
        }
        let (types, predicates) =
            (generics.type_params().map(|p| &p.ident), Header::new(model).predicates);
        let ask = |question: TokenStream| {
            let [a, b] = [quote!(__dlpack::f32), quote!(__dlpack::u8)].map(|number| {
                let arguments = stand_ins.iter().map(|given| given.as_ref().unwrap_or(&number));
                quote!(__Any::<#(#arguments),*>::#question)
            });
            quote!(#a || #b)
        };
        let (never, only_copies) = (ask(quote!(NEVER_STORAGE)), ask(quote!(ONLY_COPIES)));
        let is_opaque = quote!(!__dlpack::Probe::<#ty>::STRUCTURAL);
        let may_be = probes(
            ty,
            quote!(PARAMETER STORAGE IMPORTABLE CONTAINER DERIVED_CONTAINER LENDING_CONTAINER),
        );
        let name = data.name();
        let storage = at.call(quote!(check::may_be_storage), quote!(#never, #name));
        let adopts = self.derive == Derive::FromDlpack && !self.copies() && !model.lost();
        let adopts = adopts.then(|| {
            at.call(quote!(check::can_adopt), quote!(!(#only_copies), false, false, true))
        });
        quote! {
            struct __Any<#(#declared),*>(__dlpack::PhantomData<(#(#types,)*)>);
            impl<#(#declared),*> __dlpack::Lacks for __Any<#(#names),*> {}
            impl<#(#declared),*> __Any<#(#names),*> where #bounds #predicates {
                const NEVER_STORAGE: __dlpack::bool = __dlpack::check::never_storage(#is_opaque, &[#may_be]);
                const ONLY_COPIES: __dlpack::bool = __dlpack::Probe::<#ty>::ONLY_COPIES;
            }
            #storage; #adopts
        }
    }
}

/// `?Sized`, which a `where` clause may not repeat here.
fn is_relaxed(bound: &syn::TypeParamBound) -> bool {
    bound.to_token_stream().to_string().starts_with('?')
}
