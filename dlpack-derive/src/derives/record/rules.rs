//! What the spelling of a record shows to be wrong.

use super::model::{Entry, Record, Role};
use super::options::EntryKey;
use crate::derives::errors::Errors;
use crate::derives::syntax::borrows_from;
use quote::ToTokens;
use syn::Type;

pub fn check(record: &Record, imports: bool, errors: &mut Errors) {
    for entry in &record.entries {
        options_suit_role(entry, errors);
        if entry.is_part() {
            is_owned(record, entry, errors);
        }
    }
    names_differ(record, errors);
    // A mistake so far may have given a field the wrong role.
    if record.lost() || !errors.is_empty() {
        return;
    }
    let declared = record.entries.iter().filter(|entry| entry.options.keys.is_empty());
    record.names.check(&Vec::from_iter(declared.map(|entry| entry.ident)), "field", errors);
    if !record.entries.iter().any(Entry::is_part) {
        let message = "a record needs a tensor; add a field such as `values: Buffer<f32>`";
        errors.at(&record.model.input.ident, message);
    }
    if errors.is_empty() {
        sizes_are_given(record, imports, errors);
    }
}

fn options_suit_role(entry: &Entry, errors: &mut Errors) {
    let (name, keys) = (entry.ident, &entry.options.keys);
    let misfit = keys.iter().find(|(_, key)| match entry.role {
        Role::Member => false,
        Role::Nested => !matches!(key, EntryKey::Nested | EntryKey::Rename),
        Role::Size | Role::Rest => true,
        Role::LeftOut => *key != EntryKey::Default,
    });
    let Some((key, _)) = misfit else { return };
    let message = match entry.role {
        Role::Nested => {
            format!("a nested record has no `{key}` of its own; move it to the members")
        }
        Role::LeftOut if entry.options.default.is_some() => format!(
            "`default` leaves a field out of the record, so `{key}` has no effect; remove `{key}`, \
             or remove `default` and make the field an `Option`"
        ),
        Role::LeftOut => format!("a `PhantomData` is left out of the record; remove `{key}`"),
        _ => format!(
            "a shape list names `{name}`, so it is a size and takes no `{key}`; \
             remove `{key}`, or give the size another name"
        ),
    };
    errors.at(key, message);
}

fn is_owned(record: &Record, part: &Entry, errors: &mut Errors) {
    let input = record.model.input;
    let is_itself = |ty: &Type| {
        let Type::Path(ty) = ty else { return false };
        let segments = &ty.path.segments;
        segments.len() == 1 && (segments[0].ident == "Self" || segments[0].ident == input.ident)
    };
    if part.role == Role::Nested && is_itself(part.inner) {
        errors
            .at(part.inner, "a record cannot contain itself; give each level a record of its own");
    }
    if part.role == Role::Member && borrows_from(&input.generics, &part.inner.to_token_stream()) {
        errors.at(part.inner, "a record owns its members, and this one borrows; use `Buffer<T>`");
    }
}

fn names_differ(record: &Record, errors: &mut Errors) {
    let parts: Vec<_> = record.entries.iter().filter(|entry| entry.is_part()).collect();
    for (index, part) in parts.iter().enumerate() {
        let name = part.name();
        let Some(first) = parts[..index].iter().find(|other| other.name() == name) else {
            continue;
        };
        // Fields differ, so at least one of the two was renamed.
        let Some(rename) = part.options.rename.as_ref().or(first.options.rename.as_ref()) else {
            continue;
        };
        let (first, second) = (first.ident, part.ident);
        let message =
            format!("`{first}` and `{second}` are both named \"{name}\"; give one another name");
        errors.at(&rename.value, message);
    }
}

/// Each size needs a member that binds it, unless its field is only read.
fn sizes_are_given(record: &Record, imports: bool, errors: &mut Errors) {
    for name in &record.names.distinct {
        let binders = || record.lists().filter(|(_, list)| list.binds(name));
        match record.field(name) {
            Some(_) if !imports => {}
            _ if binders().next().is_none() => {
                let message = format!(
                    "no member gives `{name}` a value; write it alone in some list, \
                     or as `{name} + constant` or `constant * {name}`"
                );
                errors.at(name, message);
            }
            Some(size) if !size.is_optional && binders().all(|(member, _)| member.is_optional) => {
                let message = format!(
                    "only members that may be absent give `{name}` a value; make this an `Option` too"
                );
                errors.at(size.ty, message);
            }
            _ => {}
        }
    }
}
