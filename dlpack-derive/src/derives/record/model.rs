//! A record with its options read, and each field sorted into its role.

use super::options::{EntryOptions, on_record};
use crate::derives::errors::Errors;
use crate::derives::model::Model;
use crate::derives::shared_lists::{Names, SharedList, is_same};
use crate::derives::syntax::{argument_of, is_phantom};
use proc_macro2::Ident;
use quote::format_ident;
use syn::ext::IdentExt;
use syn::{Data, DataStruct, DeriveInput, Fields, Type};

pub struct Record<'a> {
    /// Its generics, and the options that it shares with a tensor type. It has no fields.
    pub model: Model<'a>,
    pub denies_unknown: bool,
    pub entries: Vec<Entry<'a>>,
    pub names: Names,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Member,
    Nested,
    /// A list names it.
    Size,
    /// A list names it after dots.
    Rest,
    /// It has `default`, or is a `PhantomData`.
    LeftOut,
}

/// One field.
pub struct Entry<'a> {
    pub index: usize,
    pub ident: &'a Ident,
    pub ty: &'a Type,
    /// The type inside any `Option`, and inside the `Vec` of a nested field.
    pub inner: &'a Type,
    pub is_optional: bool,
    pub is_list: bool,
    pub options: EntryOptions,
    pub role: Role,
}

impl<'a> Record<'a> {
    pub fn new(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let (options, denies_unknown) = on_record(&input.attrs, errors);
        let mut model = Model { input, options, fields: Vec::new(), shape: None, strides: None };
        let Data::Struct(DataStruct { fields: Fields::Named(fields), .. }) = &input.data else {
            let message =
                "a record names its tensors by its fields; make this a struct with named fields";
            errors.at(&input.ident, message);
            model.options.lost = true;
            return Self { model, denies_unknown, entries: Vec::new(), names: Names::default() };
        };
        let (mut entries, mut names) = (Vec::new(), Names::default());
        for field in &fields.named {
            let Some(ident) = &field.ident else { continue };
            let options = EntryOptions::read(&field.attrs, errors);
            if let Some(list) = &options.shape {
                names.add(&list.value);
            }
            entries.push(Entry::new(entries.len(), ident, &field.ty, options));
        }
        for entry in &mut entries {
            if names.slot(entry.ident).is_some() {
                entry.role = if names.is_rest(entry.ident) { Role::Rest } else { Role::Size };
            }
        }
        Self { model, denies_unknown, entries, names }
    }

    /// Each field that has a list, with that list.
    pub fn lists(&self) -> impl Iterator<Item = (&Entry<'a>, &SharedList)> {
        self.entries.iter().filter_map(|entry| Some((entry, &entry.options.shape.as_ref()?.value)))
    }

    pub fn field(&self, name: &Ident) -> Option<&Entry<'a>> {
        self.entries.iter().find(|entry| is_same(entry.ident, name))
    }

    /// Whether something was unreadable, so that what seems absent may only be misspelt.
    pub fn lost(&self) -> bool {
        self.model.options.lost || self.entries.iter().any(|entry| entry.options.lost)
    }
}

impl<'a> Entry<'a> {
    /// Its role is that of a field which no list names.
    fn new(index: usize, ident: &'a Ident, ty: &'a Type, options: EntryOptions) -> Self {
        let role = match (&options.default, &options.nested) {
            (None, None) if !is_phantom(ty) => Role::Member,
            (None, Some(_)) => Role::Nested,
            _ => Role::LeftOut,
        };
        let optional = argument_of("Option", ty).filter(|_| role != Role::LeftOut);
        let listed = argument_of("Vec", optional.unwrap_or(ty)).filter(|_| role == Role::Nested);
        let (is_optional, is_list) = (optional.is_some(), listed.is_some());
        let inner = listed.or(optional).unwrap_or(ty);
        Self { index, ident, ty, inner, is_optional, is_list, options, role }
    }

    /// Whether it is a member or a nested record.
    pub fn is_part(&self) -> bool {
        matches!(self.role, Role::Member | Role::Nested)
    }

    /// The field's name without `r#`.
    pub fn label(&self) -> String {
        self.ident.unraw().to_string()
    }

    /// Its name among the tensors.
    pub fn name(&self) -> String {
        self.options.rename.as_ref().map_or_else(|| self.label(), |name| name.value.value())
    }

    /// The variable that holds it in generated code.
    pub fn variable(&self) -> Ident {
        format_ident!("__part_{}", self.index)
    }
}
