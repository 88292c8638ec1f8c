//! `#[derive(Element)]`: its rules and its expansion.

use super::attributes::keys;
use super::errors::Errors;
use super::expand::{Checks, Header, item, scoped};
use super::model::{Field, Model, is_phantom, representation};
use super::syntax::Ends;
use proc_macro2::TokenStream;
use quote::quote;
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
    let items = match fields.split_first() {
        Some((first, others)) if errors.is_empty() => {
            implement(model, first, others, has_repr("transparent"))
        }
        _ => stub(model),
    };
    scoped(model, items)
}

fn takes_no_roles(model: &Model, errors: &mut Errors) {
    let on_type = model.options.keys.iter().filter(|key| *key != "crate" && *key != "bound");
    // The model has reported the mistakes in these already.
    let on_field = |field: &Field| keys(&field.syntax.attrs, &mut Errors::default());
    let on_fields = model.fields.iter().filter(|field| !field.options.lost).flat_map(on_field);
    for key in on_type.cloned().chain(on_fields) {
        let message = format!("`{key}` means nothing to an element; put it on the tensor type");
        errors.at(key, message);
    }
}

fn implement(model: &Model, first: &Field, others: &[&Field], transparent: bool) -> TokenStream {
    let types: Vec<_> = [first].iter().chain(others).map(|field| field.ty()).collect();
    let scalar = |field: &Field| {
        let ty = field.ty();
        let (dtype, axes) = (item(ty, "Element", "DTYPE"), item(ty, "Element", "AXES"));
        quote!(#dtype, #axes)
    };
    let mut checks = Checks::new(model);
    for field in others {
        let (expected, found) = (scalar(first), scalar(field));
        let (first_name, name) = (first.name(), field.name());
        let arguments = quote!(#first_name, #expected, #name, #found);
        checks.add(Ends::of(field.ty()), "equal_fields", arguments);
    }
    let sizes = quote!(#(__dlpack::size_of::<#types>())+*, __dlpack::size_of::<Self>());
    checks.add(Ends::of(&model.input.ident), "no_padding", sizes);

    let bounds = types.iter().map(|ty| model.bound(ty, quote!(__dlpack::Element)));
    let own = model.bound(quote!(Self), quote!(__dlpack::Plain + __dlpack::Send + __dlpack::Sync));
    let (ty, count) = (first.ty(), types.len());
    let (dtype, axes) = (item(ty, "Element", "DTYPE"), item(ty, "Element", "AXES"));
    let axis = (!transparent).then(|| quote!(.repeated(#count)));
    let Checks { free, generic, .. } = checks;
    let implementation = Header::bounded(model, quote!(#(#bounds)* #own)).implement(
        quote!(__dlpack::Element),
        quote! {
            const DTYPE: __dlpack::DataType = { #generic #dtype };
            const AXES: __dlpack::ItemAxes = #axes #axis;
        },
    );
    quote!(#implementation #free)
}

/// Keeps the type's uses from adding errors. The `for` keeps rustc from judging the bound here.
fn stub(model: &Model) -> TokenStream {
    Header::new(model)
        .and(quote!(for<'__a> Self: __dlpack::Plain + __dlpack::Send + __dlpack::Sync,))
        .implement(
            quote!(__dlpack::Element),
            quote!(
                const DTYPE: __dlpack::DataType = __dlpack::DataType::U8;
            ),
        )
}
