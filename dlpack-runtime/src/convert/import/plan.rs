//! Whether a tensor's layout suits a type, and the values that the type's fields then get.

use alloc::format;

use crate::convert::fields::{Reason, narrow};
use crate::convert::{FromIntegers, Integer};
use crate::error::{Error, Remedy, error, out_of_line};
use crate::signature::{Axis, Listed, Signature};
use crate::tensor::Descriptor;
use crate::value::{DataType, Device, Order, Snapshot};

/// How storage is to be filled. Each layer of a type passes it on to the storage inside.
#[derive(Clone, Copy, Debug)]
pub struct Fill {
    /// Whether the user has allowed a copy.
    pub(crate) may_copy: bool,
    /// Whether that copy may convert the dtype.
    pub(crate) may_cast: bool,
    /// Whether the plan counts on a copy: the strides and the offset that it gave describe the copy.
    pub(crate) must_copy: bool,
    /// The order of a copy.
    pub(crate) order: Order,
    /// Whether `u8` storage stands for any dtype.
    pub(crate) as_bytes: bool,
    /// Whether a type around the storage has given it a shape, and has checked the layout.
    pub(crate) laid_out: bool,
}

impl Fill {
    /// For a data field with no `copy`.
    pub const SHARE: Self = Self {
        may_copy: false,
        may_cast: false,
        must_copy: false,
        order: Order::RowMajor,
        as_bytes: false,
        laid_out: false,
    };
    /// For one with `copy`.
    pub const COPY: Self = Self { may_copy: true, ..Self::SHARE };
    /// For one with `cast`.
    pub const CAST: Self = Self { may_cast: true, ..Self::COPY };
}

/// A tensor that suits a signature.
pub struct Plan<'p> {
    tensor: &'p Descriptor,
    signature: &'p Signature,
    /// What the matcher has bound.
    names: &'p [Option<i64>],
    fill: Fill,
}

impl<'p> Plan<'p> {
    /// Checks the layout of a tensor that has passed the matcher, and decides whether to copy.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(
        tensor: &'p Descriptor,
        signature: &'p Signature,
        names: &'p [Option<i64>],
        fill: Fill,
        source_owns: bool,
    ) -> Result<Self, Error> {
        let Signature { order, as_bytes, lays_out: laid_out, .. } = *signature;
        let fill = Fill { must_copy: false, order, as_bytes, laid_out, ..fill };
        let mut plan = Self { tensor, signature, names, fill };
        if !laid_out {
            return Ok(plan);
        }
        if fill.may_copy {
            let align = tensor.dtype().alignment().max(signature.align);
            let can_share = signature.adopts
                && signature.data.is_none_or(|data| data.variants_adopt(tensor.dtype()))
                && source_owns
                && tensor.start().base.addr() % align == 0
                && (!fill.may_cast || signature.takes_as_is(tensor.dtype(), None));
            plan.fill.must_copy = !(can_share && plan.unsuitable_layout().is_none());
        }
        match plan.unsuitable_layout() {
            None => Ok(plan),
            Some(need) => {
                // A copy would not help on the wrong device, so that is said first.
                if signature.host_only {
                    tensor.check_host()?;
                }
                let axes = tensor.layout().snapshot();
                Err(out_of_line(move || need.error(axes, signature, fill)))
            }
        }
    }

    /// What the type needs of the layout, and does not get.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unsuitable_layout(&self) -> Option<Need> {
        let (layout, signature) = (self.tensor.layout(), self.signature);
        if !signature.has_strides && signature.strides.is_none() {
            let packed = self.fill.must_copy
                || match signature.order {
                    Order::RowMajor => layout.is_row_major(),
                    Order::ColumnMajor => layout.is_column_major(self.outer()),
                };
            return (!packed).then_some(Need::Contiguous);
        }
        if layout.count() == 0 {
            return None;
        }
        let moving = |k: &usize| layout.shape()[*k] > 1;
        if !self.fill.must_copy {
            let whole = |k| layout.strides()[k] % self.scalars() == 0;
            if !(layout.is_packed_from(self.outer()) && (0..self.outer()).filter(moving).all(whole))
            {
                return Some(Need::WholeElements);
            }
            if layout.below() != 0 && !signature.negative_strides {
                return Some(Need::Forward);
            }
        }
        if signature.strides_in_bytes && self.tensor.element_bytes().is_none() {
            return Some(Need::WholeElements);
        }
        let list = signature.strides.unwrap_or_default();
        let agrees = |k: usize| match list[k] {
            Axis::Any => signature.has_strides || self.stride_value(k) == self.packed_stride(k),
            axis => self.stride_value(k) == self.value_of(axis),
        };
        (!(0..list.len().min(self.outer())).filter(moving).all(agrees)).then_some(Need::Listed)
    }

    /// The axes that are not an element's own.
    #[inline]
    fn outer(&self) -> usize {
        self.tensor.layout().rank() - self.signature.inner_axes().rank()
    }

    /// The scalars in one of the storage's elements.
    #[inline]
    fn scalars(&self) -> i64 {
        self.signature.inner_axes().scalars() as i64
    }

    /// The size of one of the storage's elements, `in_bytes` or in elements.
    #[inline]
    fn element_size(&self, in_bytes: bool) -> i64 {
        let bytes = self.cast_to().map_or(self.tensor.element_bytes(), DataType::whole_bytes);
        if in_bytes { bytes.unwrap_or(0) as i64 * self.scalars() } else { 1 }
    }

    /// The dtype that the storage will hold, if that may not be the tensor's.
    #[inline]
    fn cast_to(&self) -> Option<DataType> {
        self.signature.dtype.filter(|_| self.fill.may_cast || self.signature.casts)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn size_value(&self, k: usize) -> i64 {
        // No size is negative, and the mask tells the optimiser so.
        self.tensor.layout().shape().get(k).map_or(0, |size| size & i64::MAX)
    }

    /// The stride of an outer axis, as the type counts it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn stride_value(&self, k: usize) -> i64 {
        let layout = self.tensor.layout();
        let shape = &layout.shape()[..self.outer()];
        let Some(&size) = shape.get(k) else { return 0 };
        let items = if self.fill.must_copy || size == 1 || layout.count() == 0 {
            let faster =
                if self.signature.order == Order::RowMajor { &shape[k + 1..] } else { &shape[..k] };
            faster.iter().map(|&size| size.max(1)).product()
        } else {
            layout.strides()[k] / self.scalars()
        };
        items.saturating_mul(self.element_size(self.signature.strides_in_bytes))
    }

    /// The value of a constant or a name. A name that the shape list has not bound is the stride of
    /// the first axis that has it in the strides list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn value_of(&self, axis: Axis) -> i64 {
        axis.value(self.names).unwrap_or_else(|| {
            let is_same = |other: &Axis| matches!((axis, *other), (Axis::Name(_, a), Axis::Name(_, b)) if a == b);
            let first = self.signature.strides.unwrap_or_default().iter().position(is_same);
            first.map_or(0, |k| self.stride_value(k))
        })
    }

    /// The stride that `_` stands for: that of an axis packed against the next, as an export sees it.
    fn packed_stride(&self, k: usize) -> i64 {
        let (next, list) = (k + 1, self.signature.strides.unwrap_or_default());
        let stride = match list.get(next).filter(|_| next < self.outer()) {
            None => return self.element_size(self.signature.strides_in_bytes),
            Some(Axis::Any) => self.packed_stride(next),
            Some(&axis) => self.value_of(axis),
        };
        stride.saturating_mul(self.size_value(next).max(1))
    }

    /// How to fill the storage.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn fill(&self) -> Fill {
        self.fill
    }

    /// The field that a list names, by its slot.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn named<I: Integer>(&self, slot: usize, name: &'static str) -> Result<I, Error> {
        narrow(self.value_of(Axis::Name(name, slot)), name)
    }

    /// The field of a `..batch`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn rest<F: FromIntegers>(&self, name: &'static str) -> Result<F, Error> {
        let axes = self.signature.rest_axes(self.tensor.layout().rank());
        F::build(axes.len(), |k| self.size_value(axes.start + k), name)
    }

    /// The `shape` field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn shape<F: FromIntegers>(&self, name: &'static str) -> Result<F, Error> {
        F::build(self.outer(), |k| self.size_value(k), name)
    }

    /// The `strides` field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn strides<F: FromIntegers>(&self, name: &'static str) -> Result<F, Error> {
        F::build(self.outer(), |k| self.stride_value(k), name)
    }

    /// The `offset` field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn offset<I: Integer>(&self, name: &'static str) -> Result<I, Error> {
        let items = if self.fill.must_copy {
            0
        } else {
            self.tensor.layout().below() as i64 / self.scalars()
        };
        narrow(items.saturating_mul(self.element_size(self.signature.offset_in_bytes)), name)
    }

    /// The `device` field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn device<D: TryFrom<Device>>(
        &self,
        name: &'static str,
        reason: Reason<D::Error>,
    ) -> Result<D, Error> {
        let device = if self.fill.must_copy { Device::CPU } else { self.tensor.device() };
        D::try_from(device).map_err(|error| {
            let reason = reason(&error);
            error!(Device, "expected a device that `{name}` can hold, got {device}{reason}")
        })
    }

    /// The `dtype` field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dtype<D: TryFrom<DataType>>(
        &self,
        name: &'static str,
        reason: Reason<D::Error>,
    ) -> Result<D, Error> {
        let dtype = self.cast_to().unwrap_or(self.tensor.dtype());
        D::try_from(dtype).map_err(|error| {
            let reason = reason(&error);
            error!(DataType, "expected a dtype that `{name}` can hold, got {dtype}{reason}")
        })
    }
}

/// What a type needs of a layout.
#[derive(Clone, Copy)]
enum Need {
    Contiguous,
    WholeElements,
    Forward,
    Listed,
}

impl Need {
    #[cold]
    fn error(self, got: Snapshot<'_>, signature: &Signature, fill: Fill) -> Error {
        let remedy = match signature.order {
            Order::RowMajor => Remedy::CONTIGUOUS,
            Order::ColumnMajor => Remedy::new("pass a column-major copy")
                .if_written(Remedy::new("allocate a column-major array")),
        };
        let can_copy = !fill.may_copy && signature.host_only;
        // What has no `copy` and does not adopt is a borrow.
        let remedy = match (can_copy, signature.adopts) {
            (true, true) => remedy.or_add_copy(),
            (true, false) => remedy.or_copy_into_a_buffer(),
            (false, _) => remedy,
        };
        match self {
            Self::Contiguous if signature.order == Order::RowMajor => {
                got.error("a contiguous row-major tensor", remedy)
            }
            Self::Contiguous => got.error("a contiguous column-major tensor", remedy),
            Self::WholeElements => got.error("strides of whole, packed elements", remedy),
            Self::Forward => {
                let signed = "give the type signed strides and an `offset` field";
                let either = format!("add `copy` to the data field, or {signed}");
                let read =
                    remedy.or_in_rust(if can_copy && signature.adopts { &either } else { signed });
                got.error("no negative stride", read.if_written(remedy.or_in_rust(signed)))
            }
            Self::Listed => {
                let unit = if signature.strides_in_bytes { " in bytes" } else { "" };
                let list = Listed(signature.strides.unwrap_or_default());
                got.error(&format!("the strides {list}{unit}"), remedy)
            }
        }
    }
}
