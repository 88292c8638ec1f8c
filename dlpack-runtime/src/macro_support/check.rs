//! The compile-time checks: those of a signature, and here those of which traits a type has. Their
//! arguments are the answers of a `Probe`.
//!
//! An export and an import word a shared mistake alike, so that rustc shows it once.

#[cfg(feature = "function")]
pub use super::function_checks::*;
pub use super::record_checks::*;
pub use crate::signature::check::*;
use crate::signature::check::{refuse, require};

#[track_caller]
pub const fn has_python_feature() {
    require(
        cfg!(feature = "python"),
        "`python` needs a feature: in Cargo.toml, give dlpack-runtime `features = [\"python\"]`",
    );
}

#[track_caller]
pub const fn integer(is_integer: bool) {
    require(
        is_integer,
        "a size, a stride or an offset must be an integer; use a type such as `usize`",
    );
}

#[track_caller]
pub const fn integers(are_integers: bool, serve: bool) {
    require(
        are_integers,
        "a shape or strides must be an array, a `Vec` or a boxed slice of integers; \
         for a field per axis, list them on the type, as in `#[dlpack(shape = [height, width])]` \
         or `#[dlpack(strides = [pitch, 1])]`",
    );
    require(serve, "an import cannot fill a borrowed shape or strides; use an array or a `Vec`");
}

#[track_caller]
pub const fn device(converts: bool) {
    require(
        converts,
        "this type cannot stand for a device; use `Device`, or implement `Clone` and \
         `TryInto<Device>` for an export, and `TryFrom<Device>` for an import",
    );
}

#[track_caller]
pub const fn dtype(converts: bool) {
    require(
        converts,
        "this type cannot stand for a dtype; use `DataType`, or implement `Clone` and \
         `TryInto<DataType>` for an export, and `TryFrom<DataType>` for an import",
    );
}

/// A field that the shape list names.
#[track_caller]
pub const fn one_size(are_integers: bool, field: &str) {
    if are_integers {
        let template = "`$` holds several sizes; write `..$` in the list, or make it one integer";
        refuse(template, &[field, field], &[]);
    }
}

/// `dtype = f32`, where no constant has that name.
#[track_caller]
pub const fn dtype_is_a_value(is_value: bool, message: &str) {
    require(is_value, message);
}

/// A `data` field whose type is a common mistake. An array is both an element and storage.
#[track_caller]
pub const fn is_fit(remedy: &str, is_element: bool, is_storage: bool, field: &str) {
    if !remedy.is_empty() {
        refuse(remedy, &[field], &[]);
    }
    require(
        is_storage || !is_element,
        "this is one element, and the data is a container of them; use `Buffer<T>`, \
         or an array such as `[T; 1]` with `#[dlpack(data, copy)]`",
    );
}

/// Whether generic data is a type that rustc can see, and has none of the signs of storage.
pub const fn never_storage(is_opaque: bool, signs: &[bool; 6]) -> bool {
    !is_opaque && matches!(signs, [false, false, false, false, false, false])
}

/// Generic data, of which no instance is storage if it `never_is`.
#[track_caller]
pub const fn may_be_storage(never_is: bool, field: &str) {
    if never_is {
        refuse(
            "this type is not tensor storage, whatever its parameters are; use `Buffer<T>`, or give \
             it the same derives. To export only, write `#[dlpack(data = expr)]` on the type in \
             place of `data` on the field, where `expr` reaches a `&[T]` from `self.$`, and add `T: Element`",
            &[field],
            &[],
        );
    }
}

/// A `data` field, or else what a variant holds or `from` names.
#[track_caller]
pub const fn storage(
    exports: bool,
    imports: bool,
    is_slice: bool,
    holds_elements: bool,
    for_import: bool,
    is_data: bool,
) {
    let serves = if for_import { imports } else { exports };
    if serves {
        return;
    }
    require(
        !imports,
        "this type can only be imported; derive `IntoDlpack` or `AsDlpack` on it too",
    );
    require(
        !exports,
        "this type can only be exported; derive `FromDlpack` on it, or use `Buffer<T>`",
    );
    require(
        holds_elements || !is_slice,
        "these elements have no DLPack dtype; use numbers, `bool` or arrays of numbers, \
         or add `#[derive(Element)]` to a `#[repr(C)]` struct of equal fields",
    );
    require(is_data, "this type is not a tensor; give it the same derives, or use `Buffer<T>`");
    require(
        !is_slice,
        "this container is not known as tensor storage; use `Buffer<T>` or `Vec<T>`, or export it \
         with `#[dlpack(data = &self.field[..])]` on the type in place of `data` on the field",
    );
    require(
        false,
        "this type is not tensor storage; use `Buffer<T>`, `Vec<T>`, an array or a slice, where `T` \
         is a number or derives `Element`, or a derived tensor type. A type of another crate, \
         such as ndarray, needs the feature of that name. To export any other, write \
         `#[dlpack(data = expr)]` on the type in place of `data` on the field, where `expr` is a slice",
    );
}

#[track_caller]
pub const fn can_adopt(adopts: bool, borrows: bool, borrows_mut: bool, is_data: bool) {
    let can = adopts || borrows || borrows_mut;
    require(
        can || !is_data,
        "this storage cannot adopt foreign memory; use `Buffer<T>` or `BufferMut<T>`, \
         or write `#[dlpack(data, copy)]` to copy the elements",
    );
    require(
        can,
        "this type cannot adopt foreign memory; use `Buffer<T>`, or a type that derives `FromDlpack`",
    );
}

#[track_caller]
pub const fn can_copy(copies: bool, adopts: bool, word: &str) {
    if !copies && adopts {
        refuse(
            "this storage always shares the tensor's memory, so that no write is lost; \
             remove `$`, or use `Vec<T>` to own a copy",
            &[word],
            &[],
        );
    } else if !copies {
        let template = "this storage cannot own a copy; remove `$`, or use `Buffer<T>` or `Vec<T>`";
        refuse(template, &[word], &[]);
    }
}

#[track_caller]
pub const fn is_send(whole: bool, field: bool) {
    require(
        whole || field,
        "this field is not `Send`, and a consumer may drop an export on any thread; \
         use a type that is (`Arc` for `Rc`), or derive `AsDlpack` in place of `IntoDlpack`",
    );
}

#[track_caller]
pub const fn has_builder(is_storage: bool) {
    require(
        is_storage,
        "the builder comes with `IntoDlpack` or `AsDlpack`; derive one of them too",
    );
}

#[track_caller]
pub const fn crosses_to_python(exports: bool, imports: bool) {
    require(
        exports || imports,
        "Python cannot take a view; derive `IntoDlpack` or `FromDlpack`, or remove `python`",
    );
}

/// A field of an `Element`.
#[track_caller]
pub const fn element(is_element: bool) {
    require(
        is_element,
        "this field has no DLPack dtype; use a number, an array of numbers, or another `Element`",
    );
}
