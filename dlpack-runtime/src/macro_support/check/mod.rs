//! The compile-time checks. Generated code calls each in a constant, at the user's tokens.
//!
//! Every function that can fail is `#[track_caller]`, which keeps this crate's frames out of the
//! error. None is needed for soundness: a conversion checks the same things again.

mod message;
mod shape;

use core::marker::PhantomData;

pub use shape::*;

use crate::convert::{Access, Facts, Rank};
use crate::ffi::DLDeviceType;
use crate::value::{DataType, Device, ItemAxes};
use message::{refuse, require};

/// Only makes rustc look at the type.
pub const fn exists<T>(_: PhantomData<T>) {}

const fn has_own_shape(data: &Facts) -> bool {
    !matches!(data.rank, Rank::Flat)
}

const fn same_dtype(a: DataType, b: DataType) -> bool {
    a.code().0 == b.code().0 && a.bits() == b.bits() && a.lanes() == b.lanes()
}

#[track_caller]
pub const fn is_flat(data: &Facts, option: &str) {
    if has_own_shape(data) {
        refuse("the data is a tensor with a layout of its own; remove `$`", &[option], &[]);
    }
}

#[track_caller]
pub const fn holds_bytes(data: &Facts) {
    let is_byte = matches!(data.dtype, Some(dtype) if same_dtype(dtype, DataType::U8));
    require(
        has_own_shape(data) || (is_byte && data.item_axes.rank() == 0),
        "a run-time `dtype` needs data of plain bytes; make the elements `u8`, or remove `dtype`",
    );
}

#[track_caller]
pub const fn lives_on(data: &Facts, kind: DLDeviceType, name: &str) {
    let device = Device::new(kind, 0);
    if data.host_only && !device.is_host() && !device.is_managed() {
        let template = "the data is host memory, and cannot be on \"$\"; use `DeviceBuffer<T>`";
        refuse(template, &[name], &[]);
    }
}

#[track_caller]
pub const fn is_writable(data: &Facts) {
    require(
        !matches!(data.access, Access::ReadOnly),
        "this data is read-only, so it cannot derive `AsDlpackMut`; \
         use `Vec<T>`, `BufferMut<T>` or `&mut [T]`, or derive only `AsDlpack`",
    );
}

/// The facts are unused, but a type that has none then fails once and not twice.
#[track_caller]
pub const fn can_adopt(_: &Facts, adopts: bool, is_data_field: bool) {
    if is_data_field {
        require(
            adopts,
            "this storage cannot adopt foreign memory; use `Buffer<T>` or `BufferMut<T>`, \
             or write `#[dlpack(data, copy)]` to copy the elements",
        );
    }
    require(
        adopts,
        "this type cannot adopt foreign memory; use `Buffer<T>`, or a type that derives `FromDlpack`",
    );
}

#[track_caller]
pub const fn can_copy(data: &Facts, copies: bool) {
    let is_written = data.adopts && matches!(data.access, Access::Writable);
    require(
        copies || !is_written,
        "writes to a copy would never reach the tensor; remove `copy`, or use `Vec<T>` to own one",
    );
    require(
        copies,
        "this storage cannot own a copy; remove `copy`, or use `Buffer<T>` or `Vec<T>`",
    );
}

#[track_caller]
pub const fn is_send(is_send: bool) {
    require(
        is_send,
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
pub const fn has_python_feature() {
    require(
        cfg!(feature = "python"),
        "`python` needs a feature: in Cargo.toml, give dlpack-runtime `features = [\"python\"]`",
    );
}

#[track_caller]
pub const fn crosses_to_python(converts: bool) {
    require(
        converts,
        "Python cannot take a view; derive `IntoDlpack` or `FromDlpack`, or remove `python`",
    );
}

/// Two fields of an `Element`.
#[track_caller]
pub const fn equal_fields(
    first: &str,
    first_dtype: DataType,
    first_axes: ItemAxes,
    other: &str,
    dtype: DataType,
    axes: ItemAxes,
) {
    let (mut a, mut b) = (first_axes.sizes(), axes.sizes());
    while let ([x, xs @ ..], [y, ys @ ..]) = (a, b) {
        if *x != *y {
            break;
        }
        (a, b) = (xs, ys);
    }
    if !(same_dtype(first_dtype, dtype) && a.is_empty() && b.is_empty()) {
        refuse(
            "an element's fields form one axis, so `$` needs the type of `$`; \
             change it, or keep it in a tensor of its own",
            &[other, first],
            &[],
        );
    }
}

#[track_caller]
pub const fn no_padding(fields: usize, whole: usize) {
    if fields != whole {
        refuse(
            "an element cannot have padding, and this one takes % bytes for % bytes of fields; \
             remove `align`, or fill the gap with a field",
            &[],
            &[whole as i128, fields as i128],
        );
    }
}
