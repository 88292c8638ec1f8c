//! The options on a field.

use super::options::{Options, Setting, Written};
use super::{Key, TypeKey, foreign, keys};
use crate::derives::errors::Errors;
use proc_macro2::{Ident, TokenStream};
use syn::Attribute;

keys! {
    pub enum FieldKey {
        Data = "data" | "buffer" | "storage" => "data",
        Shape = "shape" | "dims" | "size" | "sizes" => "shape",
        Strides = "strides" => "strides",
        Offset = "offset" => "offset",
        Device = "device" => "device",
        Dtype = "dtype" => "dtype",
        Default = "default" | "skip" | "ignore" => "default = 1.0",
        Copy = "copy" => "data, copy",
        Cast = "cast" | "convert" | "astype" => "data, cast",
        Bytes = "bytes" => "strides, bytes",
    }
}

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

impl Role {
    /// The roles that an expression on the type can play in place of a field.
    pub const COMPUTABLE: &[Self] =
        &[Self::Data, Self::Shape, Self::Strides, Self::Offset, Self::Dtype];

    /// The option that gives a field this role.
    pub fn key(self) -> FieldKey {
        match self {
            Self::Data => FieldKey::Data,
            Self::Shape => FieldKey::Shape,
            Self::Strides => FieldKey::Strides,
            Self::Offset => FieldKey::Offset,
            Self::Device => FieldKey::Device,
            Self::Dtype => FieldKey::Dtype,
        }
    }
}

#[derive(Default)]
pub struct FieldOptions {
    pub role: Option<Setting<Role>>,
    /// The value is `None` for a plain `default`.
    pub default: Option<Setting<Option<TokenStream>>>,
    /// The word `copy`, or `cast`, which implies it.
    pub copy: Option<Ident>,
    pub bytes: Option<Ident>,
    /// An option was unreadable, so nothing may be concluded from what is absent.
    pub lost: bool,
}

impl FieldOptions {
    pub fn read(attributes: &[Attribute], errors: &mut Errors) -> Self {
        let mut options = Self::default();
        let unknown = |word: &str| {
            TypeKey::misplaced(word, "the type")
                .or_else(|| foreign::option(word))
                .unwrap_or_else(|| FieldKey::unknown(word))
        };
        let lost =
            Options::among(attributes, errors)
                .read(errors, unknown, |key, option, errors| options.set(key, option, errors));
        Self { lost, ..options }
    }

    fn set(&mut self, key: FieldKey, option: &Written, errors: &mut Errors) -> Option<()> {
        match key {
            FieldKey::Data => self.assign(Role::Data, option, errors)?,
            FieldKey::Shape => self.assign(Role::Shape, option, errors)?,
            FieldKey::Strides => self.assign(Role::Strides, option, errors)?,
            FieldKey::Offset => self.assign(Role::Offset, option, errors)?,
            FieldKey::Device => self.assign(Role::Device, option, errors)?,
            FieldKey::Dtype => self.assign(Role::Dtype, option, errors)?,
            FieldKey::Copy if self.casts() => option.alone(errors)?,
            FieldKey::Copy | FieldKey::Cast => option.flag(&mut self.copy, errors)?,
            FieldKey::Bytes => option.flag(&mut self.bytes, errors)?,
            FieldKey::Default => self.default = Some(option.optional_expression(errors)),
        }
        Some(())
    }

    fn assign(&mut self, role: Role, option: &Written, errors: &mut Errors) -> Option<()> {
        let key = &option.key;
        if let (Some(value), Some(_)) = (option.assigned(), &self.role) {
            errors.at(
                key,
                format!(
                    "`{key} = ...` belongs on the type: move `#[dlpack({key} = {value})]` there"
                ),
            );
            return None;
        }
        let alone = option.alone(errors);
        let Some(first) = &self.role else {
            self.role = Some(option.with(role));
            return alone;
        };
        let message = format!(
            "a field has one role, and this one is already `{}`; move `{key}` to another field",
            first.key
        );
        errors.at(key, message);
        None
    }

    pub fn default_expression(&self) -> Option<&TokenStream> {
        self.default.as_ref()?.value.as_ref()
    }

    pub fn casts(&self) -> bool {
        self.copy.as_ref().is_some_and(|word| word == FieldKey::Cast.name())
    }

    pub fn plays(&self, role: Role) -> bool {
        self.role.as_ref().is_some_and(|given| given.value == role)
    }
}
