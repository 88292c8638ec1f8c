//! What `help()` says of a function's arrays. A doc string must be a literal, so this goes by how the
//! types are spelt.

use super::model::{Model, Parameter, Role, name_and_argument};
use crate::derives::shared_lists::SharedList;
use crate::derives::syntax::bare;
use proc_macro2::TokenStream;
use quote::{ToTokens, quote};
use syn::Type;

impl Model<'_> {
    /// The lines to add after the function's own documentation.
    pub fn help(&self) -> Vec<String> {
        let tensors = self.tensors().map(|(tensor, list)| {
            let options = &tensor.options;
            let notes = [
                options.device.as_ref().map(|device| format!("on {}", device.value.0.value())),
                tensor.is_optional().then(|| "optional".into()),
                options.copying().map(|key| {
                    if key == "cast" { "converted if need be" } else { "any layout" }.into()
                }),
                match self.role(tensor) {
                    Role::Output => Some("returned".into()),
                    _ => is_spelt_mutable(tensor.ty()).then(|| "written in place".into()),
                },
            ];
            let notes: String =
                notes.into_iter().flatten().map(|note| format!(", {note}")).collect();
            format!("    {}: {}{notes}", tensor.label(), spelling(tensor, list))
        });
        let dtypes = self.type_parameters().into_iter().map(|(parameter, dtypes)| {
            let names: Vec<_> = dtypes.iter().map(dtype).collect();
            format!("    {}: {}", parameter.ident, names.join(" or "))
        });
        let lines: Vec<_> = tensors.chain(dtypes).collect();
        let heading = (!lines.is_empty()).then(|| "Arrays:".into());
        heading.into_iter().chain(lines).collect()
    }

    /// The type of a tensor parameter in the Python entry, which carries its spelling into stubs.
    pub fn array_type(&self, parameter: &Parameter) -> TokenStream {
        let runtime = &self.options.runtime;
        let python = quote!(#runtime::__private::python);
        let tensor = self.tensors().find(|(tensor, _)| tensor.name == parameter.name);
        let text = tensor.map_or_else(String::new, |(tensor, list)| spelling(tensor, list));
        let (mut words, mut rest) = (quote!(()), text.as_str());
        while let Some((word, later)) = (1..=16).rev().find_map(|len| rest.split_at_checked(len)) {
            let bytes = word.bytes().rfold(0, |bytes, byte| (bytes << 8) | u128::from(byte));
            (words, rest) = (quote!(#python::Then<#words, #bytes>), later);
        }
        let casts = parameter.options.copying().is_some_and(|key| key == "cast");
        quote!(#python::Array<'_, '__py, #words, #casts>)
    }
}

/// A tensor as `float32[..batch, d]`.
pub fn spelling(tensor: &Parameter, list: &SharedList) -> String {
    let entries = list
        .entries
        .iter()
        .map(|(tokens, _)| tokens.to_string().replace(".. ", "..").replace("r#", ""));
    format!("{}[{}]", dtype(tensor.ty()), entries.collect::<Vec<_>>().join(", "))
}

/// The dtype of an element or of a container of elements. A type of the user's own keeps its name.
fn dtype(ty: &Type) -> String {
    let (name, argument) = match bare(ty) {
        Type::Reference(reference) => return dtype(&reference.elem),
        Type::Slice(slice) => return dtype(&slice.elem),
        Type::Array(array) => return dtype(&array.elem),
        _ => match name_and_argument(ty) {
            Some((name, argument)) => (name.to_string(), argument.map(dtype)),
            None => return ty.to_token_stream().to_string(),
        },
    };
    let family = [("bf", "bfloat"), ("f", "float"), ("i", "int"), ("u", "uint")].into_iter();
    let mut numbers = family.filter_map(|(letter, word)| {
        let bits = name.strip_prefix(letter)?;
        bits.parse::<u8>().is_ok().then(|| format!("{word}{bits}"))
    });
    match (&*name, argument.as_deref()) {
        ("Complex32", _) | ("Complex", Some("float32")) => "complex64".into(),
        ("Complex64", _) | ("Complex", Some("float64")) => "complex128".into(),
        ("Complex", Some(part)) => format!("complex {part}"),
        ("isize", _) => "intp".into(),
        ("usize", _) => "uintp".into(),
        (_, Some(element)) => element.into(),
        (_, None) => numbers.next().unwrap_or(name.clone()),
    }
}

fn is_spelt_mutable(ty: &Type) -> bool {
    match ty {
        Type::Reference(reference) => reference.mutability.is_some(),
        _ => name_and_argument(ty).is_some_and(|(name, _)| name.to_string().contains("Mut")),
    }
}
