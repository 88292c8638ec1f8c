//! A derive input with its options read and the names in its lists resolved to fields.

use super::attributes::{FieldOptions, Role, Setting, Sizes, TypeOptions};
use super::errors::{Errors, listed, nearest};
use super::syntax::{after_dots, bare_names, is_punct, sole, takes_self, trees};
use proc_macro2::{Delimiter, Group, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, Member, Type};

pub struct Model<'a> {
    pub input: &'a DeriveInput,
    pub options: TypeOptions,
    /// Empty for an enum.
    pub fields: Vec<Field<'a>>,
    pub shape: Option<List>,
    pub strides: Option<List>,
}

pub struct Field<'a> {
    pub syntax: &'a syn::Field,
    pub member: Member,
    pub options: FieldOptions,
}

/// A `shape = [...]` or `strides = [...]`.
pub struct List {
    pub key: Ident,
    pub brackets: Group,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub tokens: TokenStream,
    pub kind: Kind,
    /// Whether it stands for any number of axes, as `..batch` does. `kind` is then what follows the
    /// dots, and a bare `..` is `Any`.
    pub is_rest: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// `_`
    Any,
    Constant,
    /// The field at this index.
    Field(usize),
    /// An expression over `self`.
    Computed,
    /// `..element`
    Element,
    /// Reported already.
    Mistake,
}

impl<'a> Model<'a> {
    pub fn new(input: &'a DeriveInput, errors: &mut Errors) -> Self {
        let options = TypeOptions::read(&input.attrs, errors);
        let fields = match &input.data {
            Data::Struct(data) => fields(&data.fields, errors),
            _ => Vec::new(),
        };
        let mut model = Self { input, options, fields, shape: None, strides: None };
        model.shape = model.list(model.options.shape.as_ref(), errors);
        model.strides = model.list(model.options.strides.as_ref(), errors);
        model
    }

    /// The type's name as messages give it.
    pub fn name(&self) -> String {
        self.input.ident.unraw().to_string()
    }

    pub fn field(&self, role: Role) -> Option<&Field<'a>> {
        self.fields.iter().find(|field| field.options.plays(role))
    }

    /// Whether another field has the role of `field` too.
    pub fn shares_role(&self, field: &Field) -> bool {
        let holders = |role| self.fields.iter().filter(move |other| other.options.plays(role));
        field.options.role.as_ref().is_some_and(|role| holders(role.value).count() > 1)
    }

    pub fn field_named(&self, name: &Ident) -> Option<usize> {
        let name = name.unraw().to_string();
        self.fields.iter().position(|field| field.name() == name)
    }

    pub fn shape_entries(&self) -> &[Entry] {
        self.shape.as_ref().map_or(&[], |list| &list.entries)
    }

    pub fn strides_entries(&self) -> &[Entry] {
        self.strides.as_ref().map_or(&[], |list| &list.entries)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.shape_entries().iter().chain(self.strides_entries())
    }

    pub fn is_listed(&self, field: usize) -> bool {
        names_field(self.shape_entries(), field) || names_field(self.strides_entries(), field)
    }

    /// One entry for each name in the lists, in the order of their slots in the runtime. A field has
    /// one slot however often it is named, and each expression has its own.
    pub fn names(&self) -> Vec<&Entry> {
        let mut names: Vec<&Entry> = Vec::new();
        for entry in self.entries() {
            let is_new = match entry.kind {
                _ if entry.is_rest => false,
                Kind::Any | Kind::Constant | Kind::Element => false,
                Kind::Field(_) => names.iter().all(|name| name.kind != entry.kind),
                Kind::Computed | Kind::Mistake => true,
            };
            if is_new {
                names.push(entry);
            }
        }
        names
    }

    /// The `..batch` or `..` of the shape list.
    pub fn rest(&self) -> Option<&Entry> {
        self.shape_entries().iter().find(|entry| entry.is_rest)
    }

    /// The index of the field that `..batch` names.
    pub fn rest_field(&self) -> Option<usize> {
        let Kind::Field(index) = self.rest()?.kind else { return None };
        Some(index)
    }

    /// The slot of a field that a list names.
    pub fn slot(&self, field: usize) -> Option<usize> {
        self.names().iter().position(|name| name.kind == Kind::Field(field))
    }

    /// The expression that gives a whole role, as in `shape = self.dims()`.
    pub fn expression(&self, role: Role) -> Option<(&Ident, &TokenStream)> {
        let options = &self.options;
        let sizes = match role {
            Role::Shape => options.shape.as_ref()?,
            Role::Strides => options.strides.as_ref()?,
            Role::Offset => return options.offset.as_ref().map(Setting::parts),
            Role::Dtype => return options.dtype.as_ref().map(Setting::parts),
            Role::Data => {
                return options.data.as_ref().or(options.data_mut.as_ref()).map(Setting::parts);
            }
            Role::Device => return None,
        };
        match &sizes.value {
            Sizes::Whole(expression) => Some((&sizes.key, expression)),
            Sizes::List(..) => None,
        }
    }

    /// The `f32` of `dtype = f32`. It is a mistake, unless a constant has that name too.
    pub fn type_as_dtype(&self) -> Option<Ident> {
        let types = "bool i8 i16 i32 i64 u8 u16 u32 u64 f16 f32 f64";
        match sole(self.expression(Role::Dtype)?.1)? {
            TokenTree::Ident(word) if types.split(' ').any(|name| word == name) => Some(word),
            _ => None,
        }
    }

    /// Where a role is given, on a field or on the type.
    pub fn key(&self, role: Role) -> Option<&Ident> {
        let list = match role {
            Role::Shape => self.shape.as_ref(),
            Role::Strides => self.strides.as_ref(),
            _ => None,
        };
        let on_field = self.field(role).and_then(|field| field.options.role.as_ref());
        (on_field.map(|setting| &setting.key))
            .or(list.map(|list| &list.key))
            .or(self.expression(role).map(|(key, _)| key))
    }

    /// The variants, if this is an enum that stands for whichever tensor it holds. An enum with
    /// `data = ...` is described by its expressions instead, as a struct is.
    pub fn variants(&self) -> Option<Vec<&'a syn::Variant>> {
        match &self.input.data {
            Data::Enum(data) if self.expression(Role::Data).is_none() => {
                Some(data.variants.iter().collect())
            }
            _ => None,
        }
    }

    /// Whether something was unreadable, so that what seems absent may only be misspelt.
    pub fn lost(&self) -> bool {
        self.options.lost
            || self.fields.iter().any(|field| field.options.lost)
            || self.entries().any(|entry| entry.kind == Kind::Mistake)
    }

    fn list(&self, setting: Option<&Setting<Sizes>>, errors: &mut Errors) -> Option<List> {
        let Setting { key, value: Sizes::List(brackets, entries) } = setting? else { return None };
        let entries = entries.iter().map(|tokens| self.entry(tokens, errors)).collect();
        Some(List { key: key.clone(), brackets: brackets.clone(), entries })
    }

    fn entry(&self, tokens: &TokenStream, errors: &mut Errors) -> Entry {
        let (tokens, kind, is_rest) = match (after_dots(tokens), braced_name(tokens)) {
            (Some(rest), _) if rest.is_empty() => (tokens.clone(), Kind::Any, true),
            (Some(rest), _) if rest.to_string() == "element" => {
                (tokens.clone(), Kind::Element, false)
            }
            (Some(rest), _) => match self.classify(&rest, errors) {
                // No import can be told the sizes in a constant sequence, so it is an expression.
                Kind::Constant => (rest, Kind::Computed, true),
                kind => (rest, kind, true),
            },
            (None, Some(name)) => (name, Kind::Constant, false),
            (None, None) => (tokens.clone(), self.classify(tokens, errors), false),
        };
        Entry { tokens, kind, is_rest }
    }

    fn classify(&self, tokens: &TokenStream, errors: &mut Errors) -> Kind {
        match trees(tokens).as_slice() {
            [TokenTree::Ident(name)] if name == "_" => return Kind::Any,
            [TokenTree::Ident(name)] => return self.classify_name(name, errors),
            // The only way to name a field of a tuple struct.
            [TokenTree::Ident(this), dot, member] if this == "self" && is_punct(dot, '.') => {
                let member = member.to_string();
                let name = member.strip_prefix("r#").unwrap_or(&member);
                if let Some(index) = self.fields.iter().position(|field| field.name() == name) {
                    return Kind::Field(index);
                }
            }
            _ => {}
        }
        // With its `self` added it is an expression, and what that brings is reported at once.
        if self.report_bare_fields(tokens, errors) || takes_self(tokens) {
            Kind::Computed
        } else {
            Kind::Constant
        }
    }

    fn classify_name(&self, name: &Ident, errors: &mut Errors) -> Kind {
        if let Some(index) = self.field_named(name) {
            return Kind::Field(index);
        }
        let text = name.unraw().to_string();
        let is_parameter = self.input.generics.const_params().any(|param| param.ident == *name);
        if is_parameter || text.chars().any(char::is_uppercase) {
            return Kind::Constant;
        }
        let free = self.fields.iter().filter(|field| field.options.role.is_none());
        let names: Vec<_> = free.map(Field::spelling).collect();
        let remedy = match nearest(&text, &names) {
            Some(near) => format!("did you mean `{near}`?"),
            None if names.is_empty() => {
                "write a constant, `_`, or an expression over `self`".into()
            }
            None => format!("write one of {}, a constant, or `_` for any size", listed(&names)),
        };
        errors.at(name, format!("`{}` has no field `{text}`; {remedy}", self.name()));
        Kind::Mistake
    }

    /// Reports each field that an expression names without `self.`.
    pub fn report_bare_fields(&self, expression: &TokenStream, errors: &mut Errors) -> bool {
        let mut names = bare_names(expression);
        names.retain(|name| self.field_named(name).is_some());
        for name in &names {
            errors.at(name, format!("in an expression a field needs `self`: write `self.{name}`"));
        }
        !names.is_empty()
    }
}

/// Whether one of `entries` is the field at this index.
pub fn names_field(entries: &[Entry], field: usize) -> bool {
    entries.iter().any(|entry| entry.kind == Kind::Field(field))
}

/// The name in `{ name }`, which is a constant even in lower case. rustc would warn of the braces.
fn braced_name(tokens: &TokenStream) -> Option<TokenStream> {
    let TokenTree::Group(group) = sole(tokens)? else { return None };
    let is_name = matches!(sole(&group.stream())?, TokenTree::Ident(name) if name != "self");
    (group.delimiter() == Delimiter::Brace && is_name).then(|| group.stream())
}

fn fields<'a>(fields: &'a Fields, errors: &mut Errors) -> Vec<Field<'a>> {
    let field = |(syntax, member): (&'a syn::Field, Member)| {
        let options = FieldOptions::read(&syntax.attrs, errors);
        Field { syntax, member, options }
    };
    fields.iter().zip(fields.members()).map(field).collect()
}

impl Field<'_> {
    pub fn ty(&self) -> &Type {
        &self.syntax.ty
    }

    /// The name without `r#`, or the position in a tuple struct.
    pub fn name(&self) -> String {
        match &self.member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(position) => position.index.to_string(),
        }
    }

    /// How a message names this field.
    pub fn label(&self) -> String {
        match &self.member {
            Member::Named(_) => self.name(),
            Member::Unnamed(_) => self.spelling(),
        }
    }

    /// How a list names this field.
    pub fn spelling(&self) -> String {
        match &self.member {
            Member::Named(name) => name.to_string(),
            Member::Unnamed(position) => format!("self.{}", position.index),
        }
    }

    /// The tokens that an error about this field points at.
    pub fn place(&self) -> TokenStream {
        match &self.syntax.ident {
            Some(name) => name.to_token_stream(),
            None => self.ty().to_token_stream(),
        }
    }
}
