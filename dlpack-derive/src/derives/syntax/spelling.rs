//! What the spelling of a type or an attribute shows. A macro cannot resolve a name.

use super::trees;
use proc_macro2::{Ident, TokenTree};
use syn::{Attribute, DeriveInput, GenericArgument, Meta, PathArguments, Type};

/// `ty` without parentheses, visible or not.
pub fn bare(ty: &Type) -> &Type {
    match ty {
        Type::Group(group) => bare(&group.elem),
        Type::Paren(paren) => bare(&paren.elem),
        _ => ty,
    }
}

/// The `T` of a type that is spelt as `container<T>`.
pub fn argument_of<'a>(container: &str, ty: &'a Type) -> Option<&'a Type> {
    let Type::Path(ty) = bare(ty) else { return None };
    let last = ty.path.segments.last().filter(|last| last.ident == container)?;
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    match (arguments.args.first(), arguments.args.len()) {
        (Some(GenericArgument::Type(inner)), 1) => Some(inner),
        _ => None,
    }
}

pub fn is_phantom(ty: &Type) -> bool {
    match ty {
        Type::Group(group) => is_phantom(&group.elem),
        Type::Path(ty) => ty.path.segments.last().is_some_and(|last| last.ident == "PhantomData"),
        _ => false,
    }
}

/// Whether an attribute has one of these names, by any path.
pub fn is_named(attribute: &Attribute, names: &[&str]) -> bool {
    attribute.path().segments.last().is_some_and(|last| names.iter().any(|name| last.ident == name))
}

/// The words of every `#[repr(...)]`, such as `C`, `packed` and `align`.
pub fn representation(input: &DeriveInput) -> Vec<Ident> {
    let mut words = Vec::new();
    for attribute in input.attrs.iter().filter(|attribute| attribute.path().is_ident("repr")) {
        let Meta::List(list) = &attribute.meta else { continue };
        for tree in trees(&list.tokens) {
            if let TokenTree::Ident(word) = tree {
                words.push(word);
            }
        }
    }
    words
}
