//! What an enum must look like.

use crate::derives::attributes::{Options, TypeKey};
use crate::derives::errors::Errors;
use crate::derives::model::Model;
use syn::Data;

pub fn check(model: &Model, errors: &mut Errors) {
    let Data::Enum(data) = &model.input.data else { return };
    for variant in &data.variants {
        let on_fields = variant.fields.iter().map(|field| &field.attrs);
        for attributes in on_fields.chain([&variant.attrs]) {
            if let Some(key) = Options::among(attributes, errors).keys().next() {
                errors.at(key, "a variant takes no options; put them on the type that it holds");
            }
        }
    }
    if let Some(builder) = &model.options.builder {
        errors.at(builder, "an enum has no builder; put `builder` on the types that it holds");
    }
    if model.variants().is_none() || model.lost() {
        return;
    }
    for (key, _) in model.options.keys.iter().filter(|(_, key)| describes_the_tensor(*key)) {
        let message = format!(
            "each variant of an enum describes itself; move `{key}` to the types that they hold"
        );
        errors.at(key, message);
    }
}

fn describes_the_tensor(key: TypeKey) -> bool {
    match key {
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
        | TypeKey::ReadOnly => true,
        TypeKey::From
        | TypeKey::TryFrom
        | TypeKey::Check
        | TypeKey::Builder
        | TypeKey::Python
        | TypeKey::Bound
        | TypeKey::Crate => false,
    }
}

/// Every variant holds one tensor.
pub fn one_field_each(model: &Model, errors: &mut Errors) {
    let Some(variants) = model.variants().filter(|_| !model.lost()) else { return };
    if variants.is_empty() {
        let message = "an enum needs a variant that holds a tensor, as in `U8(Image<u8>)`";
        errors.at(&model.input.ident, message);
    }
    for variant in variants.iter().filter(|variant| variant.fields.len() != 1) {
        let (name, count) = (&variant.ident, variant.fields.len());
        let message = format!(
            "a variant holds exactly one tensor, and `{name}` has {count} fields; \
             derive on a struct, and write `{name}(ThatStruct)`"
        );
        errors.at(name, message);
    }
}
