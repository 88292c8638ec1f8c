//! The compile-time checks. Generated code calls each in a constant, at the user's tokens.
//!
//! Every function that can fail is `#[track_caller]`, which keeps this crate's frames out of the
//! error. None is needed for soundness: a conversion checks the same things again.

mod message;
mod shape;

pub use shape::*;

use super::{Access, Signature};
use crate::ffi::DLDeviceType;
use crate::value::{DataType, Device, ElementAxes};
pub(crate) use message::{refuse, require};

/// An enum of flat storage takes a shape from outside, but has one axis if it is given none.
const fn has_own_shape(data: &Signature) -> bool {
    !data.flat || !data.variants.is_empty()
}

#[track_caller]
pub const fn is_flat(data: &Signature, option: &str) {
    let mut variants = data.variants;
    while let (false, [(_, variant), later @ ..]) = (data.flat, variants) {
        if variant.flat {
            refuse(
                "an enum takes a layout from outside only if each variant is a buffer of scalars; \
                 let each hold a derived type, and move `$` and the shape into that",
                &[option],
                &[],
            );
        }
        variants = later;
    }
    if !data.flat {
        refuse("the data is a tensor with a layout of its own; remove `$`", &[option], &[]);
    }
}

#[track_caller]
pub const fn holds_bytes(data: &Signature) {
    let is_byte = matches!(data.dtype, Some(dtype) if dtype.is(DataType::U8));
    require(
        has_own_shape(data) || (is_byte && data.element.rank() == 0),
        "a run-time `dtype` needs data of plain bytes; make the elements `u8`, or remove `dtype`",
    );
}

/// An import fills in a `dtype`, and counts `bytes`, before its data has chosen a dtype to cast to.
#[track_caller]
pub const fn knows_cast(data: &Signature, says_cast: bool, is_dtype: bool) {
    require(
        !(says_cast && is_dtype) || has_own_shape(data),
        "bytes with a run-time `dtype` hold any dtype, so there is none to cast to; write `copy` in place of `cast`",
    );
    if (says_cast || data.casts) && data.dtype.is_none() {
        refuse(
            "with `cast`, this data chooses among dtypes too late for `$`; remove one of the two",
            &[if is_dtype { "dtype" } else { "bytes" }],
            &[],
        );
    }
}

#[track_caller]
pub const fn lives_on(data: &Signature, kind: DLDeviceType, name: &str) {
    let device = Device::new(kind, 0);
    if data.host_only && !device.is_host() && !device.is_managed() {
        let template = "the data is host memory, and cannot be on \"$\"; use `DeviceBuffer<T>`";
        refuse(template, &[name], &[]);
    }
}

#[track_caller]
pub const fn is_writable(data: &Signature) {
    require(
        !matches!(data.access, Access::ReadOnly),
        "this data is read-only, so it cannot derive `AsDlpackMut`; \
         use `Vec<T>`, `BufferMut<T>` or `&mut [T]`, or derive only `AsDlpack`",
    );
}

/// Two fields of an `Element`.
#[track_caller]
pub const fn equal_fields(
    first: &str,
    first_dtype: DataType,
    first_axes: ElementAxes,
    other: &str,
    dtype: DataType,
    axes: ElementAxes,
) {
    let (mut a, mut b) = (first_axes.sizes(), axes.sizes());
    while let ([x, xs @ ..], [y, ys @ ..]) = (a, b) {
        if *x != *y {
            break;
        }
        (a, b) = (xs, ys);
    }
    if !(first_dtype.is(dtype) && a.is_empty() && b.is_empty()) {
        refuse(
            "an element's fields form one axis, so `$` needs the type of `$`; \
             change it, or keep it in a tensor of its own",
            &[other, first],
            &[],
        );
    }
}

/// An `Element`, by the bytes of its fields and its own. Padding is the more useful thing to name.
#[track_caller]
pub const fn is_pod(fields: usize, whole: usize, is_plain: bool) {
    if fields != whole {
        refuse(
            "an element cannot have padding, and this one takes % bytes for % bytes of fields; \
             remove `align`, or fill the gap with a field",
            &[],
            &[whole as i128, fields as i128],
        );
    }
    require(
        is_plain,
        "an element must be `Pod`; add `#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]`",
    );
}
