//! The constant description of a type's annotations.

use core::fmt;

use crate::ffi::DLDeviceType;
use crate::value::Order;

/// One entry of a `shape = [...]` or `strides = [...]` list.
#[derive(Clone, Copy, Debug)]
pub enum Axis {
    /// `_`.
    Any,
    /// A constant.
    Fixed(i64),
    /// The first use of a field's name.
    Field(&'static str),
    /// A name whose first use is at this index of the shape list.
    SameAsSize(&'static str, usize),
    /// A name whose first use is at this index of the strides list.
    SameAsStride(&'static str, usize),
    /// An expression over `self`, as text.
    Computed(&'static str),
}

impl fmt::Display for Axis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Any => f.write_str("_"),
            Self::Fixed(value) => value.fmt(f),
            Self::Field(text)
            | Self::SameAsSize(text, _)
            | Self::SameAsStride(text, _)
            | Self::Computed(text) => f.write_str(text),
        }
    }
}

/// Prints its items as `[a, b]`.
pub(super) struct Listed<I>(pub(super) I);

impl<I: Iterator<Item: fmt::Display> + Clone> fmt::Display for Listed<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("[")?;
        for (index, item) in self.0.clone().enumerate() {
            write!(f, "{}{item}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str("]")
    }
}

/// What strides or an offset count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unit {
    /// The storage's elements, or with a run-time dtype that dtype's.
    Elements,
    /// Bytes.
    Bytes,
}

/// What a type's attributes say, apart from the values of its fields.
#[derive(Clone, Copy, Debug)]
pub struct Spec {
    /// The type's name, for errors.
    pub name: &'static str,
    /// `shape = [...]`. It spells out the whole tensor, an element's trailing axes included.
    pub shape_list: Option<&'static [Axis]>,
    /// `strides = [...]`. It leaves out an element's trailing axes.
    pub strides_list: Option<&'static [Axis]>,
    /// The rank that a `shape` or `strides` array fixes, without an element's trailing axes.
    pub rank: Option<usize>,
    /// Whether there is a `strides` field or expression, beside any list.
    pub has_strides: bool,
    /// Whether there is an `offset` field, and the strides' types are signed.
    pub negative_strides: bool,
    /// Whether there is a `dtype` field or expression.
    pub has_dtype: bool,
    /// What the strides count.
    pub strides_unit: Unit,
    /// What the offset counts.
    pub offset_unit: Unit,
    /// `order = "..."`.
    pub order: Order,
    /// `device = "..."`.
    pub device: Option<DLDeviceType>,
    /// `read_only`.
    pub read_only: bool,
    /// `copy`, on the data field.
    pub copy: bool,
}

impl Spec {
    /// A type with no attributes.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            shape_list: None,
            strides_list: None,
            rank: None,
            has_strides: false,
            negative_strides: false,
            has_dtype: false,
            strides_unit: Unit::Elements,
            offset_unit: Unit::Elements,
            order: Order::RowMajor,
            device: None,
            read_only: false,
            copy: false,
        }
    }
}
