//! `#[derive(Element)]`: its rules and its expansion.

use super::attributes::{Options, TypeKey};
use super::errors::Errors;
use super::expand::{Checks, Header, declare, probes, scoped, through};
use super::model::{Field, Model};
use super::syntax::{Ends, is_phantom, representation};
use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::Data;

pub fn expand(model: &Model, errors: &mut Errors) -> TokenStream {
    let fields: Vec<_> = model.fields.iter().filter(|field| !is_phantom(field.ty())).collect();
    let repr = representation(model.input);
    let has_repr = |wanted: &str| repr.iter().any(|word| word == wanted);
    let name = &model.input.ident;
    if !matches!(model.input.data, Data::Struct(_)) {
        errors.at(
            name,
            "an element must accept any bytes, so it is a struct of numbers; \
             store the number itself, or a `#[repr(transparent)]` newtype of it",
        );
    } else if fields.is_empty() {
        errors.at(name, "an element cannot be empty; give it at least one field");
    } else if !has_repr("C") && !has_repr("transparent") {
        errors.at(name, "Rust may reorder the fields of this element; add `#[repr(C)]`");
    }
    takes_no_roles(model, errors);
    let items = match errors.is_empty() {
        true => implement(model, &fields, has_repr("transparent")),
        false => stub(model),
    };
    scoped(model, items)
}

fn takes_no_roles(model: &Model, errors: &mut Errors) {
    let mut refuse = |key: &Ident| {
        errors.at(key, format!("`{key}` means nothing to an element; put it on the tensor type"));
    };
    for (word, key) in &model.options.keys {
        if !suits_an_element(*key) {
            refuse(word);
        }
    }
    for field in model.fields.iter().filter(|field| !field.options.lost) {
        // The model has reported the mistakes in these already.
        for word in Options::among(&field.syntax.attrs, &mut Errors::default()).keys() {
            refuse(word);
        }
    }
}

fn suits_an_element(key: TypeKey) -> bool {
    match key {
        TypeKey::Bound | TypeKey::Crate => true,
        TypeKey::Shape
        | TypeKey::Strides
        | TypeKey::Offset
        | TypeKey::Dtype
        | TypeKey::Data
        | TypeKey::DataMut
        | TypeKey::DeviceData
        | TypeKey::DeviceDataMut
        | TypeKey::Bytes
        | TypeKey::Order
        | TypeKey::Device
        | TypeKey::ReadOnly
        | TypeKey::From
        | TypeKey::TryFrom
        | TypeKey::Check
        | TypeKey::Builder
        | TypeKey::Python => false,
    }
}

fn implement(model: &Model, fields: &[&Field], transparent: bool) -> TokenStream {
    let mut aliases = TokenStream::new();
    let types = fields.iter().map(|field| field.ty());
    let scalar = |(index, ty): (usize, &syn::Type)| {
        let mut named = ty.to_token_stream();
        if !model.is_generic(ty) {
            let alias = format_ident!("__field_{index}");
            let check = Ends::of(ty).call(quote!(check::element), probes(ty, quote!(ELEMENT)));
            aliases.extend(declare(model, &alias, check));
            named = through(&alias, ty);
        }
        [quote!(<#named as __dlpack::Element>::DTYPE), quote!(<#named as __dlpack::Element>::AXES)]
    };
    let scalars: Vec<_> = types.clone().enumerate().map(scalar).collect();
    let [dtype, axes] = &scalars[0];

    let mut checks = Checks::new(model);
    for (field, found) in fields.iter().zip(&scalars).skip(1) {
        let (first, name) = (fields[0].name(), field.name());
        let arguments = quote!(#first, #dtype, #axes, #name, #(#found),*);
        checks.add(Ends::of(field.ty()), quote!(equal_fields), arguments);
    }
    let bounds = types.clone().map(|ty| model.bound(ty, quote!(__dlpack::Element)));
    let sizes = quote!(#(__dlpack::size_of::<#types>())+*, __dlpack::size_of::<Self>());
    // No probe sees through a parameter, and there the impl's bound asks for `Pod`.
    let is_pod = match model.is_generic(quote!(Self)) {
        true => quote!(true),
        false => probes(quote!(Self), quote!(PLAIN)),
    };
    checks.add(Ends::of(&model.input.ident), quote!(is_pod), quote!(#sizes, #is_pod));

    let count = fields.len();
    let axis = (!transparent).then(|| quote!(.repeated(#count)));
    let Checks { free, generic, .. } = checks;
    let header = Header::bounded(model, quote!(#(#bounds)*)).and(supertraits());
    let constants = quote! {
        const DTYPE: __dlpack::DataType = { #generic #dtype };
        const AXES: __dlpack::ElementAxes = #axes #axis;
    };
    let implementation = header.implement(quote!(__dlpack::Element), constants);
    quote!(#aliases #implementation #free)
}

/// The `for` keeps rustc from judging this bound at the impl: a check has a better message.
fn supertraits() -> TokenStream {
    quote!(for<'__any> Self: __dlpack::Plain + __dlpack::Send + __dlpack::Sync,)
}

/// Keeps the type's uses from adding errors.
fn stub(model: &Model) -> TokenStream {
    let dtype = quote! { const DTYPE: __dlpack::DataType = __dlpack::DataType::U8; };
    Header::new(model).and(supertraits()).implement(quote!(__dlpack::Element), dtype)
}
