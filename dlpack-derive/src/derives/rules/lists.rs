//! Where the entries that stand for several axes may be.

use crate::derives::errors::Errors;
use crate::derives::model::{Entry, Kind, Model};
use crate::derives::shared_lists::{EARLY_ELEMENT, TWO_RESTS};

pub fn check(model: &Model, errors: &mut Errors) {
    strides_name_each_axis(model, errors);
    one_rest(model.shape_entries(), errors);
    element_is_last(model.shape_entries(), errors);
    rest_is_not_a_size(model, errors);
}

fn strides_name_each_axis(model: &Model, errors: &mut Errors) {
    for entry in model.strides_entries() {
        if entry.kind == Kind::Element {
            let message =
                "strides count whole elements, and leave out their axes; remove `..element`";
            errors.at(&entry.tokens, message);
        } else if entry.is_rest {
            errors.at(
                &entry.tokens,
                "a strides list has one entry for each axis; \
                 for any number of axes, use a `#[dlpack(strides)]` field in its place",
            );
        }
    }
}

fn one_rest(entries: &[Entry], errors: &mut Errors) {
    for entry in entries.iter().filter(|entry| entry.is_rest).skip(1) {
        errors.at(&entry.tokens, TWO_RESTS);
    }
}

fn element_is_last(entries: &[Entry], errors: &mut Errors) {
    let Some((_, earlier)) = entries.split_last() else { return };
    for entry in earlier.iter().filter(|entry| entry.kind == Kind::Element) {
        errors.at(&entry.tokens, EARLY_ELEMENT);
    }
}

fn rest_is_not_a_size(model: &Model, errors: &mut Errors) {
    let Some(index) = model.rest_field() else { return };
    for entry in model.entries().filter(|entry| !entry.is_rest && entry.kind == Kind::Field(index))
    {
        let name = model.fields[index].spelling();
        let message = format!("`..{name}` makes this field several sizes; name another field here");
        errors.at(&entry.tokens, message);
    }
}
