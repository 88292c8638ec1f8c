//! Roles that are missing or repeated, and options that conflict.

use crate::derives::Derive;
use crate::derives::attributes::{Key, Role, TypeKey};
use crate::derives::errors::Errors;
use crate::derives::model::{Kind, Model};
use crate::derives::syntax::sole;
use proc_macro2::TokenTree;
use syn::{Member, Type};

pub fn check(model: &Model, derive: Derive, errors: &mut Errors) {
    each_role_once(model, errors);
    expressions_stand_alone(model, errors);
    listed_fields_are_free(model, errors);
    defaults_fill_free_fields(model, errors);
    order_without_strides(model, errors);
    data_expressions_are_alike(model, errors);
    builder_can_name_its_setters(model, errors);
    if !model.lost() {
        modifiers_have_a_subject(model, errors);
        if derive != Derive::FromDlpack || model.options.from.is_none() {
            has_data(model, errors);
        }
    }
}

fn has_data(model: &Model, errors: &mut Errors) {
    if model.key(Role::Data).is_none() {
        let message = format!(
            "`{}` has no data; put `#[dlpack(data)]` on the field that holds the elements",
            model.name()
        );
        errors.at(&model.input.ident, message);
    }
}

fn each_role_once(model: &Model, errors: &mut Errors) {
    for field in &model.fields {
        let Some(role) = &field.options.role else { continue };
        let Some(first) = model.field(role.value).filter(|first| !std::ptr::eq(*first, field))
        else {
            continue;
        };
        let (key, first_name) = (&role.key, first.spelling());
        let remedy = match role.value {
            Role::Shape | Role::Strides => format!(
                "for a field per axis write `#[dlpack({key} = [{first_name}, {}])]` on the type",
                field.spelling()
            ),
            Role::Data => "remove one. For several tensors, write a record: derive `IntoTensors` and \
                `FromTensors` instead, and give each its own `#[dlpack(shape = [...])]` in place of `data`".into(),
            Role::Offset | Role::Device | Role::Dtype => "remove one".into(),
        };
        errors.at(key, format!("`{first_name}` is already the `{key}` field; {remedy}"));
    }
}

fn expressions_stand_alone(model: &Model, errors: &mut Errors) {
    for &role in Role::COMPUTABLE {
        let Some((key, expression)) = model.expression(role) else { continue };
        if let Some(field) = model.field(role) {
            let name = field.spelling();
            errors.at(key, format!("`{key} = ...` conflicts with the field `{name}`; keep one"));
            continue;
        }
        match sole(expression) {
            Some(TokenTree::Ident(name)) if model.field_named(&name).is_some() => {
                let role = role.key().name();
                let ty = model.field_named(&name).map(|index| model.fields[index].ty());
                let first = if matches!(ty, Some(Type::Tuple(_))) {
                    "make the tuple an array, "
                } else {
                    ""
                };
                let message = format!(
                    "to give a field this role, {first}put `#[dlpack({role})]` on `{name}` \
                     and remove `{key} = {name}`"
                );
                errors.at(name, message);
            }
            _ => _ = model.report_bare_fields(expression, errors),
        }
    }
    if let (Some(_), Some(second)) = (&model.options.data, &model.options.data_mut) {
        model.report_bare_fields(&second.value, errors);
    }
}

fn listed_fields_are_free(model: &Model, errors: &mut Errors) {
    for entry in model.entries() {
        let Kind::Field(index) = entry.kind else { continue };
        let field = &model.fields[index];
        if let Some(role) = &field.options.role {
            let (name, key) = (field.spelling(), &role.key);
            let message = match entry.is_rest {
                true => format!(
                    "`{name}` is the `{key}` field, so it cannot also be some of the axes; \
                     write `..` alone, or remove `{key}` from the field"
                ),
                false => format!(
                    "`{name}` is the `{key}` field, so it cannot also be one axis; \
                     name an integer field, or write `_`"
                ),
            };
            errors.at(&entry.tokens, message);
        }
    }
}

fn defaults_fill_free_fields(model: &Model, errors: &mut Errors) {
    for (index, field) in model.fields.iter().enumerate() {
        let Some(default) = &field.options.default else { continue };
        if field.options.role.is_some() || model.is_listed(index) {
            let name = field.spelling();
            let message = format!("an import fills `{name}` from the tensor; remove `default`");
            errors.at(&default.key, message);
        }
    }
}

fn data_expressions_are_alike(model: &Model, errors: &mut Errors) {
    let options = &model.options;
    let Some(exclusive) = options.data_mut.as_ref().filter(|_| !model.lost()) else { return };
    let message = match (options.has(TypeKey::DeviceData), options.has(TypeKey::DeviceDataMut)) {
        (true, false) => {
            "beside `device_data`, write `device_data_mut = ...`, which gives an `Option<DeviceSliceMut>`"
        }
        (false, true) if options.data.is_some() => {
            "beside `data`, write `data_mut = ...`, which gives a `&mut [T]`"
        }
        (false, true) => {
            "where `device_data_mut` gives `None` the export is read-only; add `device_data = ...` beside it"
        }
        _ => return,
    };
    errors.at(&exclusive.key, message);
}

fn order_without_strides(model: &Model, errors: &mut Errors) {
    if let (Some(order), Some(_)) = (&model.options.order, model.key(Role::Strides)) {
        errors.at(&order.key, "the strides already say how elements lie; remove `order`");
    }
}

fn modifiers_have_a_subject(model: &Model, errors: &mut Errors) {
    for options in model.fields.iter().map(|field| &field.options) {
        if let (Some(copy), false) = (&options.copy, options.plays(Role::Data)) {
            errors.at(
                copy,
                format!("`{copy}` goes with `data`: write `#[dlpack(data, {copy})]` on that field"),
            );
        }
        let counts = options.plays(Role::Strides) || options.plays(Role::Offset);
        if let (Some(bytes), false) = (&options.bytes, counts) {
            errors.at(
                bytes,
                "`bytes` goes with `strides` or `offset`, as in `#[dlpack(strides, bytes)]`; \
                 for a field in a `strides = [...]` list, put `bytes` on the type",
            );
        }
    }
    let options = &model.options;
    if let (Some(bytes), None, None) = (&options.bytes, &options.strides, &options.offset) {
        errors.at(
            bytes,
            "on a type, `bytes` goes with `strides = ...` or `offset = ...`; \
             for a field write `#[dlpack(strides, bytes)]`",
        );
    }
}

fn builder_can_name_its_setters(model: &Model, errors: &mut Errors) {
    let Some(builder) = &model.options.builder else { return };
    if model.fields.iter().any(|field| matches!(field.member, Member::Unnamed(_))) {
        errors.at(builder, "a builder's setters are named after fields; give the fields names");
    }
    if let Some(field) = model.fields.iter().find(|field| field.name() == "build") {
        errors
            .at(field.place(), "this field's setter would clash with `build()`; rename the field");
    }
}
