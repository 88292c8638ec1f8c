//! The import half: checks a tensor against a type's attributes, and gives the values of its fields.

use alloc::string::String;
use core::fmt::Write;

use super::fields::narrow;
use super::spec::Listed;
use super::{Axis, Facts, FromIntegers, Integer, Method, Rank, Spec, Unit};
use crate::error::{Error, ErrorKind, error, out_of_line};
use crate::tensor::Descriptor;
use crate::value::{DataType, Device, Order, Snapshot};

/// A tensor that suits a type's attributes.
pub struct Plan<'p> {
    tensor: &'p Descriptor,
    spec: &'p Spec,
    facts: &'p Facts,
    /// Whether the storage will be a contiguous copy, which the strides and offset then describe.
    copy: bool,
}

impl<'p> Plan<'p> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn new(
        tensor: &'p Descriptor,
        spec: &'p Spec,
        facts: &'p Facts,
        source_owns: bool,
    ) -> Result<Self, Error> {
        let mut plan = Self { tensor, spec, facts, copy: false };
        let flat = matches!(facts.rank, Rank::Flat);
        // Storage with a shape of its own checks it, and can name its axes.
        let constrains = flat || spec.shape_list.is_some() || spec.rank.is_some();
        if let Some(kind) =
            mismatch(tensor.dtype(), tensor.layout().shape(), spec, facts).filter(|_| constrains)
        {
            let (dtype, axes) = (tensor.dtype(), tensor.layout().snapshot());
            return Err(out_of_line(move || mismatch_error(kind, dtype, axes, spec, facts)));
        }
        spec.check_device(tensor.device())?;
        if !flat {
            return Ok(plan);
        }
        if spec.copy {
            let aligned =
                tensor.start().base.addr() % tensor.dtype().alignment().max(facts.item_align) == 0;
            plan.copy =
                !(facts.adopts && source_owns && aligned && plan.unsuitable_layout().is_none());
        }
        match plan.unsuitable_layout() {
            None => Ok(plan),
            Some(need) => {
                // A copy would not help on the wrong device, so that is said first.
                if facts.host_only {
                    tensor.check_host()?;
                }
                let axes = tensor.layout().snapshot();
                Err(out_of_line(move || need.error(axes, spec, facts)))
            }
        }
    }

    /// What the type needs of the layout, and does not get.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn unsuitable_layout(&self) -> Option<Need> {
        let (layout, spec) = (self.tensor.layout(), self.spec);
        if !spec.has_strides && spec.strides_list.is_none() {
            let packed = self.copy
                || match spec.order {
                    Order::RowMajor => layout.is_row_major(),
                    Order::ColumnMajor => layout.is_column_major(self.outer()),
                };
            return (!packed).then_some(Need::Contiguous);
        }
        if layout.count() == 0 {
            return None;
        }
        let moving = |k: &usize| layout.shape()[*k] > 1;
        if !self.copy {
            let scalars = self.facts.item_axes.scalars() as i64;
            let whole = |k| layout.strides()[k] % scalars == 0;
            if !(layout.is_packed_from(self.outer()) && (0..self.outer()).filter(moving).all(whole))
            {
                return Some(Need::WholeElements);
            }
            if layout.below() != 0 && !spec.negative_strides {
                return Some(Need::Forward);
            }
        }
        if spec.strides_unit == Unit::Bytes && self.tensor.element_bytes().is_none() {
            return Some(Need::WholeElements);
        }
        let list = spec.strides_list.unwrap_or_default();
        let agrees = |k: usize| {
            let stride = self.stride_value(k);
            match list[k] {
                Axis::Fixed(fixed) => stride == fixed,
                Axis::SameAsSize(_, first) => layout.shape().get(first) == Some(&stride),
                Axis::SameAsStride(_, first) => stride == self.stride_value(first),
                Axis::Any if !spec.has_strides => stride == self.packed_stride(k),
                _ => true,
            }
        };
        (!(0..list.len().min(self.outer())).filter(moving).all(agrees)).then_some(Need::Listed)
    }

    /// The axes that are not an element's own.
    #[inline]
    fn outer(&self) -> usize {
        self.tensor.layout().rank() - self.facts.item_axes.rank()
    }

    /// The size of one of the storage's elements, in `unit`.
    #[inline]
    fn item_in(&self, unit: Unit) -> i64 {
        match unit {
            Unit::Elements => 1,
            Unit::Bytes => {
                (self.tensor.element_bytes().unwrap_or(0) * self.facts.item_axes.scalars()) as i64
            }
        }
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
        let items = if self.copy || size == 1 || layout.count() == 0 {
            let faster =
                if self.spec.order == Order::RowMajor { &shape[k + 1..] } else { &shape[..k] };
            faster.iter().map(|&size| size.max(1)).product()
        } else {
            layout.strides()[k] / self.facts.item_axes.scalars() as i64
        };
        items.saturating_mul(self.item_in(self.spec.strides_unit))
    }

    /// The stride that `_` stands for: that of an axis packed against the next, as an export sees it.
    fn packed_stride(&self, k: usize) -> i64 {
        let (next, shape) = (k + 1, self.tensor.layout().shape());
        let stride = match self
            .spec
            .strides_list
            .unwrap_or_default()
            .get(next)
            .filter(|_| next < self.outer())
        {
            None => return self.item_in(self.spec.strides_unit),
            Some(Axis::Any) => self.packed_stride(next),
            Some(Axis::Fixed(fixed)) => *fixed,
            Some(Axis::SameAsSize(_, first)) => shape.get(*first).copied().unwrap_or(0),
            Some(Axis::SameAsStride(_, first)) => self.stride_value(*first),
            Some(_) => self.stride_value(next),
        };
        stride.saturating_mul(shape[next].max(1))
    }

    /// How to fill the storage.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn method(&self) -> Method {
        let as_bytes = self.spec.has_dtype;
        Method { copy: self.copy, order: self.spec.order, as_bytes }
    }

    /// The field that entry `k` of the shape list names.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn size<I: Integer>(&self, k: usize, name: &'static str) -> Result<I, Error> {
        narrow(self.size_value(k), name)
    }

    /// The field that entry `k` of the strides list names.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn stride<I: Integer>(&self, k: usize, name: &'static str) -> Result<I, Error> {
        narrow(self.stride_value(k), name)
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
        let items = if self.copy {
            0
        } else {
            self.tensor.layout().below() / self.facts.item_axes.scalars()
        };
        narrow((items as i64).saturating_mul(self.item_in(self.spec.offset_unit)), name)
    }

    /// The `device` field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn device<D: TryFrom<Device>>(&self, name: &'static str) -> Result<D, Error> {
        let device = if self.copy { Device::CPU } else { self.tensor.device() };
        D::try_from(device)
            .map_err(|_| error!(Device, "expected a device that `{name}` can hold, got {device}"))
    }

    /// The `dtype` field.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn dtype<D: TryFrom<DataType>>(&self, name: &'static str) -> Result<D, Error> {
        let dtype = self.tensor.dtype();
        D::try_from(dtype)
            .map_err(|_| error!(DataType, "expected a dtype that `{name}` can hold, got {dtype}"))
    }
}

#[inline]
fn expected_dtype(spec: &Spec, facts: &Facts) -> Option<DataType> {
    facts.dtype.filter(|_| !(spec.has_dtype && matches!(facts.rank, Rank::Flat)))
}

/// Whether the dtype, the rank or the shape is wrong.
#[cfg_attr(not(debug_assertions), inline(always))]
fn mismatch(dtype: DataType, shape: &[i64], spec: &Spec, facts: &Facts) -> Option<ErrorKind> {
    if expected_dtype(spec, facts).is_some_and(|expected| expected != dtype) {
        return Some(ErrorKind::DataType);
    }
    let trailing = facts.item_axes.sizes();
    let fits = facts.rank_in(spec).is_none_or(|rank| rank == shape.len());
    let Some(outer) = shape.len().checked_sub(trailing.len()).filter(|_| fits) else {
        return Some(ErrorKind::Rank);
    };
    for (axis, &size) in spec.shape_list.unwrap_or_default().iter().zip(shape) {
        match *axis {
            Axis::Fixed(fixed) if size != fixed => return Some(ErrorKind::Shape),
            Axis::SameAsSize(_, first) if shape.get(first) != Some(&size) => {
                return Some(ErrorKind::Shape);
            }
            _ => {}
        }
    }
    let items_fit = shape[outer..].iter().zip(trailing).all(|(&size, &item)| size == item as i64);
    (!items_fit).then_some(ErrorKind::Shape)
}

#[cold]
fn mismatch_error(
    kind: ErrorKind,
    dtype: DataType,
    axes: Snapshot<'_>,
    spec: &Spec,
    facts: &Facts,
) -> Error {
    let got = alloc::format!("{dtype}{:?}", axes.parts().0);
    let trailing = facts.item_axes.sizes().iter().map(|&size| Axis::Fixed(size as i64));
    let shape = match (spec.shape_list, facts.rank_in(spec)) {
        (Some(list), _) => alloc::format!("{}", Listed(list.iter())),
        (None, Some(rank)) => {
            let outer = rank.saturating_sub(facts.item_axes.rank());
            alloc::format!("{}", Listed(core::iter::repeat_n(Axis::Any, outer).chain(trailing)))
        }
        (None, None) => {
            alloc::format!("{}", Listed([Axis::Computed("..")].into_iter().chain(trailing)))
        }
    };
    match expected_dtype(spec, facts) {
        Some(dtype) if mismatch(dtype, axes.parts().0, spec, facts).is_none() => Error::new(
            kind,
            format_args!("expected {dtype}{shape}, got {got}: convert it to {dtype} first"),
        ),
        Some(dtype) => Error::new(kind, format_args!("expected {dtype}{shape}, got {got}")),
        None => Error::new(kind, format_args!("expected the shape {shape}, got {got}")),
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
    fn error(self, got: Snapshot<'_>, spec: &Spec, facts: &Facts) -> Error {
        let can_copy = !spec.copy
            && facts.host_only
            && !(facts.adopts && matches!(facts.access, super::Access::Writable));
        let remedy = if can_copy {
            "make it contiguous, or add `copy` to the data field"
        } else {
            "pass a contiguous copy"
        };
        match self {
            Self::Contiguous if spec.order == Order::RowMajor => {
                got.error("a contiguous row-major tensor", remedy)
            }
            Self::Contiguous => got.error(
                "a contiguous column-major tensor",
                &remedy.replace("contiguous", "column-major"),
            ),
            Self::WholeElements => got.error("strides of whole, packed elements", remedy),
            Self::Forward => got.error(
                "no negative stride",
                &alloc::format!("{remedy}, or give the type signed strides and an `offset` field"),
            ),
            Self::Listed => {
                let unit = if spec.strides_unit == Unit::Bytes { " in bytes" } else { "" };
                let list = Listed(spec.strides_list.unwrap_or_default().iter());
                got.error(&alloc::format!("the strides {list}{unit}"), remedy)
            }
        }
    }
}

/// The refusals of an enum's variants.
#[derive(Default)]
pub struct Variants(alloc::vec::Vec<(&'static str, Error)>);

impl Variants {
    /// Notes why a variant does not fit.
    #[cold]
    pub fn refuse(&mut self, variant: &'static str, error: Error) {
        self.0.push((variant, error));
    }

    /// Lists every refusal. The kind is that of the variant that came nearest to fitting.
    #[cold]
    pub fn into_error(self) -> Error {
        let mut message = String::from("no variant fits");
        for (variant, error) in &self.0 {
            // Writing to a `String` cannot fail.
            let _ = write!(message, "\n  {variant}: {}", error.cause());
        }
        let distance = |kind: &ErrorKind| {
            [ErrorKind::Shape, ErrorKind::Rank, ErrorKind::DataType]
                .iter()
                .position(|far| far == kind)
        };
        let kind = self.0.iter().map(|(_, error)| error.kind()).min_by_key(distance);
        Error::new(kind.unwrap_or(ErrorKind::DataType), message)
    }
}
