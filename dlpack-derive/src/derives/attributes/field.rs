//! The options on a field.

use super::on_type;
use super::options::{Known, Setting, written};
use crate::derives::errors::Errors;
use proc_macro2::{Ident, TokenStream};
use syn::Attribute;

pub const KNOWN: &[Known] = &[
    Known { key: "data", example: "data" },
    Known { key: "shape", example: "shape" },
    Known { key: "strides", example: "strides" },
    Known { key: "offset", example: "offset" },
    Known { key: "device", example: "device" },
    Known { key: "dtype", example: "dtype" },
    Known { key: "default", example: "default = 1.0" },
    Known { key: "copy", example: "data, copy" },
    Known { key: "bytes", example: "strides, bytes" },
];

/// The part of a tensor that a field holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Data,
    Shape,
    Strides,
    Offset,
    Device,
    Dtype,
}

#[derive(Default)]
pub struct FieldOptions {
    pub role: Option<Setting<Role>>,
    /// The value is `None` for a plain `default`.
    pub default: Option<Setting<Option<TokenStream>>>,
    pub copy: Option<Ident>,
    pub bytes: Option<Ident>,
    /// An option was unreadable, so nothing may be concluded from what is absent.
    pub lost: bool,
}

impl FieldOptions {
    pub fn read(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for option in written(attributes, &mut options.lost, errors) {
            let Some(known) = KNOWN.iter().find(|known| option.key == known.key) else {
                option.unknown(KNOWN, on_type::KNOWN, "the type", errors);
                options.lost = true;
                continue;
            };
            if known.key == "default" {
                let value = option.has_value().then(|| option.expression(known, errors));
                options.default = Some(option.with(value.flatten().map(|given| given.value)));
                continue;
            }
            options.lost |= option.has_value();
            let key = option.flag(errors);
            match known.key {
                "copy" => options.copy = Some(key),
                "bytes" => options.bytes = Some(key),
                "data" => options.assign(key, Role::Data, errors),
                "shape" => options.assign(key, Role::Shape, errors),
                "strides" => options.assign(key, Role::Strides, errors),
                "offset" => options.assign(key, Role::Offset, errors),
                "device" => options.assign(key, Role::Device, errors),
                _ => options.assign(key, Role::Dtype, errors),
            }
        }
        options
    }

    fn assign(&mut self, key: Ident, role: Role, errors: &mut Errors) {
        let Some(first) = &self.role else {
            self.role = Some(Setting { key, value: role });
            return;
        };
        let message = format!(
            "a field has one role, and this one is already `{}`; move `{key}` to another field",
            first.key
        );
        errors.at(key, message);
        self.lost = true;
    }

    pub fn plays(&self, role: Role) -> bool {
        self.role.as_ref().is_some_and(|given| given.value == role)
    }
}
