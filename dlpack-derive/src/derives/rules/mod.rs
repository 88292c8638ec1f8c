//! The rules that tokens alone can decide, one function each. What depends on types is left to
//! the constants that `expand::checks` emits.

mod direction;
mod enums;
mod lists;
mod roles;

use super::Derive;
use super::errors::Errors;
use super::model::Model;
use super::syntax::{is_named, representation};
use syn::Data;

pub fn check(model: &Model, derive: Derive, errors: &mut Errors) {
    if let Data::Union(data) = &model.input.data {
        errors.at(data.union_token, "a union cannot be a tensor; derive on a struct or an enum");
        return;
    }
    not_packed(model, errors);
    not_a_python_class(model, errors);
    enums::check(model, errors);
    if model.variants().is_none() {
        roles::check(model, derive, errors);
        lists::check(model, errors);
    }
    direction::check(model, derive, errors);
}

/// Whether the lists have a rank that a check could go by.
pub fn lists_are_sound(model: &Model) -> bool {
    let mut errors = Errors::default();
    lists::check(model, &mut errors);
    errors.is_empty()
}

fn not_packed(model: &Model, errors: &mut Errors) {
    if let Some(packed) = representation(model.input).iter().find(|word| *word == "packed") {
        errors.at(packed, "the fields of a packed struct cannot be borrowed; remove `packed`");
    }
}

fn not_a_python_class(model: &Model, errors: &mut Errors) {
    let is_class = model.input.attrs.iter().any(|attribute| is_named(attribute, &["pyclass"]));
    if let (Some(python), true) = (&model.options.python, is_class) {
        errors.at(
            python,
            "a `#[pyclass]` already converts to and from Python; remove `python`, \
             and put `#[dlpack_methods]` above its `#[pymethods]`",
        );
    }
}
