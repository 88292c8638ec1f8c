//! The compile-time checks of a record's fields. Most arguments are the answers of a `Probe`.

use crate::signature::check::{refuse, require};
use crate::signature::{Axis, Signature};

/// A field with no other role.
#[track_caller]
pub const fn member(
    is_integer: bool,
    exports: bool,
    imports: bool,
    exports_record: bool,
    imports_record: bool,
    name: &str,
) {
    if is_integer {
        refuse(
            "no shape list names the integer `$`; write it in a member's list, as in \
             `shape = [$]`, or add `#[dlpack(default)]` to leave it out",
            &[name, name],
            &[],
        );
    }
    require(
        exports || imports || !(exports_record || imports_record),
        "this field holds a record, and no tensor; add `#[dlpack(nested)]`",
    );
    require(
        exports || imports,
        "this field is not a tensor; use `Buffer<T>`, where `T` is a number or derives `Element`, \
         or a derived tensor type, or add `#[dlpack(default)]` to leave it out",
    );
}

#[track_caller]
pub const fn member_exports(exports: bool, is_send: bool) {
    require(exports, "this type can only be imported; derive `IntoDlpack` on it too");
    require(
        is_send,
        "this member is not `Send`, and a consumer may drop it on any thread; \
         use a type that is (`Arc` for `Rc`)",
    );
}

/// A member with neither `copy` nor `cast`.
#[track_caller]
pub const fn member_adopts(imports: bool, adopts: bool, copies: bool) {
    require(imports, "this type can only be exported; derive `FromDlpack` on it too");
    require(
        adopts || !copies,
        "this storage cannot adopt foreign memory; use `Buffer<T>`, \
         or add `copy` to the member's options to copy the elements",
    );
    require(adopts, "a record owns its members, and this one borrows; use `Buffer<T>`");
}

#[track_caller]
pub const fn nested(exports: bool, imports: bool, for_import: bool) {
    require(
        exports || imports,
        "`nested` takes a record, or an `Option` or a `Vec` of one; \
         give this type the same derives, or remove `nested` if it is a tensor",
    );
    require(
        exports || for_import,
        "this record can only be imported; derive `IntoTensors` on it too",
    );
    require(
        imports || !for_import,
        "this record can only be exported; derive `FromTensors` on it too",
    );
}

#[track_caller]
pub const fn record_size(is_integer: bool) {
    require(
        is_integer,
        "a shape list names this field as one size; use an integer such as `usize`, \
         or give the size another name",
    );
}

#[track_caller]
pub const fn record_rest(are_integers: bool) {
    require(
        are_integers,
        "a shape list names this field after dots, so it holds several sizes; use `Vec<usize>`",
    );
}

/// The list of an exported member. `unknown` has a word for each entry: a name in it that has no
/// field, or `_`, or nothing.
#[track_caller]
pub const fn infers_one_size(data: &Signature, list: &[Axis], unknown: &[&str]) {
    let inner = if matches!(list, [.., Axis::Element]) { 0 } else { data.element.rank() };
    let (mut k, mut first) = (0, None);
    while data.flat && k < list.len() && k < unknown.len() {
        let (axis, name, is_inner) = (&list[k], unknown[k], k + inner >= list.len());
        k += 1;
        let template = match (axis, first) {
            _ if name.is_empty() => continue,
            (Axis::Rest(_), _) if is_blank(name) => {
                "an export cannot know the sizes that `..` stands for; \
                 write `..batch`, and add a field `batch: Vec<usize>`"
            }
            (Axis::Rest(_), _) => {
                "an export cannot infer several sizes from a length; add a field `$: Vec<usize>`"
            }
            _ if is_inner => continue,
            (_, None) => {
                first = Some(name);
                continue;
            }
            (_, Some(first)) if is_blank(name) && is_blank(first) => {
                "an export infers only one size from a member's length; \
                 write a name in place of one `_`, and add a field of that name"
            }
            (_, Some(first)) => refuse(
                "an export infers only one size from a member's length; add a field `$: usize`",
                &[if is_blank(name) { first } else { name }],
                &[],
            ),
        };
        refuse(template, &[name], &[]);
    }
}

const fn is_blank(name: &str) -> bool {
    matches!(name.as_bytes(), b"_")
}
