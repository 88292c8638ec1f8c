//! The compile-time checks of a function's parameters, and of a library's list of functions.

use crate::ffi::DLDeviceType;
use crate::function::{Function, Parameter};
use crate::signature::Signature;
use crate::signature::check::{refuse, require};
use crate::value::Device;

/// One entry of `T = [...]`.
#[track_caller]
pub const fn listed_dtype(dtype: &str, parameter: &str, is_element: bool, meets_bounds: bool) {
    if !is_element {
        let template = "`$` has no DLPack dtype; list numbers, `bool` or types that derive `Element`. \
            `f16` and `bf16` need the feature `half`, and `Complex` the feature `num-complex`";
        refuse(template, &[dtype], &[]);
    }
    if !meets_bounds {
        let template =
            "`$` does not meet the bounds on `$`; remove it from the list, or loosen them";
        refuse(template, &[dtype, parameter], &[]);
    }
}

/// The type of a parameter that has a list.
#[track_caller]
pub const fn parameter(borrows: bool, borrows_mut: bool, imports: bool) {
    // A type that takes both kinds of view copies from them.
    require(
        borrows != borrows_mut || !imports,
        "the caller lends a tensor only for the call, and this type would own it; take `&[T]`, or to write `&mut [T]`",
    );
    require(
        borrows || borrows_mut,
        "this type cannot borrow a tensor; take `&[T]` or `&mut [T]` of numbers, a `DeviceSlice`, or by value \
         a type that derives `FromDlpack` around one. An ndarray view needs the feature `ndarray`",
    );
}

#[track_caller]
pub const fn output(is_mutable: bool) {
    require(
        is_mutable,
        "an output is written, and this type only reads; take `&mut [T]`, or remove `output`",
    );
}

/// `key` is `copy` or `cast`.
#[track_caller]
pub const fn is_read(key: &str, is_mutable: bool) {
    if is_mutable {
        let template = "writes to a copy would never reach the caller; remove `$`, or take `&[T]` if you only read";
        refuse(template, &[key], &[]);
    }
}

/// `key` is `output` or `cast`.
#[track_caller]
pub const fn has_dtype(data: &Signature, key: &str) {
    if data.dtype.is_none() {
        refuse(
            "`$` needs one dtype, and this type takes several; use a type parameter, as in `&[T]`",
            &[key],
            &[],
        );
    }
}

#[track_caller]
pub const fn parameter_on(data: &Signature, kind: DLDeviceType, name: &str) {
    if data.host_only && !Device::new(kind, 0).is_host() {
        let template = "this type is host memory, and cannot be on \"$\"; take a `DeviceSlice<T>` or a `DeviceSliceMut<T>`";
        refuse(template, &[name], &[]);
    }
}

/// The parameter that a `..name` names.
#[track_caller]
pub const fn rest_parameter(are_integers: bool) {
    require(
        are_integers,
        "after `..` this name is several sizes; take `&[usize]`, or `[usize; 2]` for just two",
    );
}

/// The type of a value that C or TVM passes.
#[track_caller]
pub const fn scalar(is_scalar: bool) {
    require(
        is_scalar,
        "C and TVM cannot pass this type; take an integer, a float, a `bool`, a `&str` or an array of sizes, such as `[usize; 2]`",
    );
}

/// A tensor of a C function that has no stream.
#[track_caller]
pub const fn needs_no_stream(parameter: &Parameter) {
    require(
        parameter.is_on_host(),
        "this type may be on a device, so C must pass a stream; say where it is, as in `device = \"cuda\"`, or take a `DeviceSlice`",
    );
}

/// The functions of one library. rustc finds two symbols of one name too, but not in `cargo check`.
#[track_caller]
pub const fn distinct_symbols(mut functions: &[&Function]) {
    while let [first, later @ ..] = functions {
        let mut others = later;
        while let [other, rest @ ..] = others {
            if are_equal(first.name.as_bytes(), other.name.as_bytes()) {
                let template = "`$` would be exported twice; list a function once, \
                    and tell two of one name apart with `name = \"...\"`";
                refuse(template, &[first.name], &[]);
            }
            others = rest;
        }
        functions = later;
    }
}

const fn are_equal(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, after_x @ ..], [y, after_y @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (after_x, after_y);
    }
    a.is_empty() && b.is_empty()
}
