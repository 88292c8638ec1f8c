//! What only an export needs, and what only an import needs.

use super::enums;
use crate::derives::Derive;
use crate::derives::attributes::{DTYPE_IS_A_VALUE, Key, Role};
use crate::derives::errors::Errors;
use crate::derives::model::{Entry, Kind, Model};
use crate::derives::syntax::{is_phantom, sole};
use proc_macro2::{TokenStream, TokenTree};
use quote::ToTokens;

pub fn check(model: &Model, derive: Derive, errors: &mut Errors) {
    match (derive, &model.options.from) {
        (Derive::FromDlpack, Some(_)) => return source_is_another_type(model, errors),
        (Derive::FromDlpack, None) if model.lost() => {}
        (Derive::FromDlpack, None) => {
            if nothing_is_computed(model, errors) {
                every_field_is_filled(model, errors);
            }
        }
        _ => access_is_possible(model, derive, errors),
    }
    enums::one_field_each(model, errors);
}

fn source_is_another_type(model: &Model, errors: &mut Errors) {
    let Some(from) = &model.options.from else { return };
    let source = from.value.to_token_stream().to_string();
    if source == "Self" || model.input.ident == source {
        let message = format!(
            "a type cannot be imported through itself; \
             name another type that derives `FromDlpack`, or remove `{}`",
            from.key
        );
        errors.at(&from.value, message);
    }
}

/// The first expression that gives a role, or else an entry of that role's list.
fn first_expression<'m>(model: &'m Model) -> Option<(Role, &'m TokenStream)> {
    for &role in Role::COMPUTABLE {
        if let (None, Some((_, expression))) = (model.field(role), model.expression(role)) {
            return Some((role, expression));
        }
    }
    let among = |role, entries: &'m [Entry]| {
        Some((role, &entries.iter().find(|entry| entry.kind == Kind::Computed)?.tokens))
    };
    among(Role::Shape, model.shape_entries()).or(among(Role::Strides, model.strides_entries()))
}

fn nothing_is_computed(model: &Model, errors: &mut Errors) -> bool {
    // One remedy serves every expression, so one error does too.
    let Some((role, first)) = first_expression(model) else { return true };
    let key = role.key().name();
    let plain = match (role, sole(first)) {
        (Role::Dtype, _) if model.type_as_dtype().is_some() => {
            errors.at(first, DTYPE_IS_A_VALUE);
            return false;
        }
        // The rules of roles have said what to write.
        (_, Some(TokenTree::Ident(name))) if model.field_named(&name).is_some() => return false,
        (Role::Shape | Role::Strides, _) => format!(
            "list an integer field for each axis, or put `#[dlpack({key})]` on an array in place of `{key} = ...`"
        ),
        _ => format!("put `#[dlpack({key})]` on a field in its place"),
    };
    let message = format!(
        "`FromDlpack` cannot work back from an expression to the fields; {plain}. Or derive it on \
         a plain struct `Raw` too, implement `From<Raw>` for `{}`, and add `#[dlpack(from = Raw)]`",
        model.name()
    );
    errors.at(first, message);
    false
}

fn every_field_is_filled(model: &Model, errors: &mut Errors) {
    // A field that seems to have no role may be the missing data, or lack its `copy`'s `data`.
    if model.key(Role::Data).is_none() {
        return;
    }
    for (index, field) in model.fields.iter().enumerate() {
        let options = &field.options;
        let is_marked = options.role.is_some() || options.default.is_some();
        let is_reported = options.copy.is_some() || options.bytes.is_some();
        if is_marked || is_reported || model.is_listed(index) || is_phantom(field.ty()) {
            continue;
        }
        let name = field.spelling();
        let is_alike = |entry: &&Entry| entry.tokens.to_string().eq_ignore_ascii_case(&name);
        if let Some(Entry { tokens, .. }) = model.entries().find(is_alike) {
            let message =
                format!("a name with a capital is a constant; for the field write `{name}`");
            errors.at(tokens, message);
            continue;
        }
        let message = format!(
            "an import cannot fill `{name}`; add `#[dlpack(default)]` or \
             `#[dlpack(default = ...)]`, give it a role, or name it in `shape = [...]`"
        );
        errors.at(field.place(), message);
    }
}

fn access_is_possible(model: &Model, derive: Derive, errors: &mut Errors) {
    let options = &model.options;
    if let (Some(read_only), Derive::AsDlpackMut) = (&options.read_only, derive) {
        errors.at(read_only, "a `read_only` type cannot derive `AsDlpackMut`; remove one of them");
    }
    if model.lost() {
        return;
    }
    match (derive, &options.data, &options.data_mut) {
        (Derive::AsDlpackMut, Some(data), None) => errors.at(
            &data.key,
            format!(
                "`{0} = ...` is read-only; for `AsDlpackMut` add `{0}_mut = ...` beside it",
                data.key
            ),
        ),
        (Derive::AsDlpack, None, Some(data_mut)) if !options.has_device_data() => errors.at(
            &data_mut.key,
            "`data_mut = ...` needs `&mut self`; for `AsDlpack` add `data = ...` beside it",
        ),
        _ => {}
    }
}
