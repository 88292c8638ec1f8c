//! The export half: from the values of a type's annotated fields to a tensor inside its storage.

use super::spec::Listed;
use super::{Axis, Facts, Overrides, Spec, Unit};
use crate::error::{Error, Rejected, error};
use crate::ffi;
use crate::tensor::{Loan, ManagedTensor, Region, TensorView, TensorViewMut, export};
use crate::value::{Axes, DataType, Device, Layout, Order, too_large};

/// A type that can be the `data` of an export.
///
/// A [`Loan`] can be made only from a real borrow, so a wrong impl gives wrong values at worst.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the data of a tensor",
    label = "not tensor storage",
    note = "use `Vec<T>`, `Buffer<T>`, `Box<[T]>`, `Arc<[T]>`, an array, a slice, or a type that derives `IntoDlpack`; for other containers, write `#[dlpack(data = &self.field[..])]` on the type"
)]
pub trait Storage {
    /// What is known of it at compile time.
    const FACTS: Facts;

    /// Lends the tensor that `outer`, the type around this storage, describes, read-only.
    fn lend<'a>(&'a self, outer: &Description<'_>) -> Result<Loan<'a>, Error>;

    /// As `lend`, but writable if the storage is.
    #[inline]
    fn lend_mut<'a>(&'a mut self, outer: &Description<'_>) -> Result<Loan<'a>, Error> {
        self.lend(outer)
    }
}

/// The values of a type's annotated fields.
#[derive(Clone, Copy)]
pub struct Description<'d> {
    /// The attributes.
    pub spec: &'d Spec,
    /// The `shape` field or expression.
    pub shape: Option<&'d [i64]>,
    /// The value of each entry of the shape list. Those of `_` are ignored.
    pub listed_shape: &'d [i64],
    /// The `strides` field or expression.
    pub strides: Option<&'d [i64]>,
    /// The value of each entry of the strides list. Those of `_` are ignored.
    pub listed_strides: &'d [i64],
    /// The `offset` field or expression.
    pub offset: Option<i64>,
    /// The `dtype` field or expression.
    pub dtype: Option<DataType>,
    /// The `device` field.
    pub device: Option<Device>,
    /// What a builder changes. It passes down to the innermost storage.
    pub overrides: Option<&'d Overrides>,
}

/// Sizes or strides, some of which may be `_`.
#[derive(Clone, Copy)]
struct Entries<'d> {
    values: &'d [i64],
    list: &'d [Axis],
}

impl<'d> Entries<'d> {
    /// The first that there is of a builder's values, a field's and a list's.
    #[inline]
    fn choose(
        builder: Option<&'d [i64]>,
        field: Option<&'d [i64]>,
        list: Option<&'d [Axis]>,
        listed: &'d [i64],
    ) -> Option<Self> {
        match builder.or(field) {
            Some(values) => Some(Self { values, list: &[] }),
            None => list.map(|list| Self { values: listed, list }),
        }
    }

    #[inline]
    fn get(&self, k: usize) -> Option<i64> {
        if matches!(self.list.get(k), Some(Axis::Any)) { None } else { self.values.get(k).copied() }
    }
}

impl<'d> Description<'d> {
    /// What surrounds the outermost type: nothing. Flat storage is then one axis.
    pub const NONE: Self = Self {
        spec: &Spec::named(""),
        shape: None,
        listed_shape: &[],
        strides: None,
        listed_strides: &[],
        offset: None,
        dtype: None,
        device: None,
        overrides: None,
    };

    /// A description of the type inside `self`, for its derive to fill in.
    #[inline]
    pub fn inner(&self, spec: &'d Spec) -> Self {
        Self { spec, overrides: self.overrides, ..Self::NONE }
    }

    /// Lays the described tensor over flat storage.
    #[inline]
    pub fn lay_out<'a>(&self, region: Region<'a>) -> Result<Loan<'a>, Error> {
        let (spec, item, stored) = (self.spec, *region.item(), *region.place());
        let dtype = self.dtype.unwrap_or(item.dtype);
        dtype.validate()?;
        let (trailing, scalars) = (item.axes.sizes(), item.axes.scalars() as i64);
        let new_shape = self.overrides.and_then(|new| new.shape.as_deref());
        let new_strides = self.overrides.and_then(|new| new.strides.as_deref());
        let new_offset = self.overrides.and_then(|new| new.offset);

        let listed = &self.listed_shape[..self.listed_shape.len().saturating_sub(trailing.len())];
        let one_axis = Entries { values: &[0], list: &[Axis::Any] };
        let sizes =
            Entries::choose(new_shape, self.shape, spec.shape_list, listed).unwrap_or(one_axis);
        let strides =
            Entries::choose(new_strides, self.strides, spec.strides_list, self.listed_strides);
        let outer = sizes.values.len();
        if let Some(given) =
            strides.map(|strides| strides.values.len()).filter(|&given| given != outer)
        {
            return Err(error!(Rank, "expected one stride for each of {outer} axes, got {given}"));
        }

        // From here on, strides and the offset count scalars of `dtype`.
        let units = Units { dtype, scalars };
        let strides_unit = if new_strides.is_some() { Unit::Elements } else { spec.strides_unit };
        let offset = match (new_offset, self.offset) {
            (Some(offset), _) => Some(units.to_scalars(offset, Unit::Elements)?),
            (None, Some(offset)) => Some(units.to_scalars(offset, spec.offset_unit)?),
            (None, None) => None,
        };
        let mut axes = Axes::new(outer + trailing.len())?;
        let (shape, steps) = axes.parts_mut();
        let mut inferred = None;
        for (k, slot) in shape.iter_mut().enumerate() {
            *slot = match (k.checked_sub(outer), sizes.get(k)) {
                (Some(k), _) => trailing[k] as i64,
                (None, Some(size)) => size,
                (None, None) if inferred.replace(k).is_none() => 1,
                (None, None) => {
                    return Err(error!(Shape, "expected at most one `_` to infer from the length"));
                }
            };
        }
        let stepping = Stepping { strides, unit: strides_unit, units, outer, order: spec.order };
        stepping.fill(shape, steps)?;
        if let Some(k) = inferred {
            let room = units.count_in(stored.bytes).saturating_sub(offset.unwrap_or(0));
            shape[k] = if strides.is_some() {
                largest_fit(k, shape, steps, room)
            } else {
                share_of(shape, room)
            };
            stepping.fill(shape, steps)?;
        }
        let layout = Layout::new(shape.len(), |k, _| (shape[k], steps[k]))?;

        if strides.is_none()
            && offset.is_none()
            && dtype.size_of(layout.count()) != Some(stored.bytes)
        {
            return Err(wrong_length(layout, inferred, dtype, stored.bytes, item.size));
        }
        if let (Some(strides), Some(list), None) = (self.strides, spec.strides_list, new_strides) {
            check_list("strides", list, self.listed_strides, strides, |k| {
                shape.get(k).is_some_and(|&size| size > 1)
            })?;
        }
        let offset = units.to_bytes(offset.unwrap_or(0))?;
        // Host buffers export as CPU memory, unless the type asks for the device that pinned them.
        let device = self
            .device
            .or_else(|| spec.device.filter(|&kind| kind != ffi::kDLCPU).map(|_| stored.device));
        let loan = region.lay_out(dtype, device, layout, offset)?;
        self.check(loan, self.shape.is_some() || !trailing.is_empty())
    }

    /// Applies the description to storage that has a shape of its own and no derive.
    #[inline]
    pub fn apply_to<'a>(&self, loan: Loan<'a>) -> Result<Loan<'a>, Error> {
        match self.overrides {
            Some(overrides) if overrides.changes_layout() => {
                self.constrain(lay_over(loan, overrides)?)
            }
            _ => self.constrain(loan),
        }
    }

    /// Checks that a tensor with a shape of its own agrees with the description.
    #[inline]
    pub fn constrain<'a>(&self, loan: Loan<'a>) -> Result<Loan<'a>, Error> {
        let got = loan.descriptor();
        if let Some(shape) =
            self.shape.filter(|&shape| !self.is_reshaped() && shape != got.layout().shape())
        {
            return Err(error!(
                Shape,
                "expected the shape of the storage, {:?}, got {shape:?}",
                got.layout().shape()
            ));
        }
        let (stored_dtype, stored_device) = (got.dtype(), got.device());
        if let Some(dtype) = self.dtype.filter(|&dtype| dtype != stored_dtype) {
            return Err(error!(
                DataType,
                "expected the dtype of the storage, {stored_dtype}, got {dtype}"
            ));
        }
        if let Some(device) = self.device.filter(|&device| {
            device != stored_device && !(device.is_host() && stored_device.is_host())
        }) {
            return Err(error!(
                Device,
                "expected the device of the storage, {stored_device}, got {device}"
            ));
        }
        self.check(loan, true)
    }

    #[inline]
    fn is_reshaped(&self) -> bool {
        self.overrides.is_some_and(|new| new.shape.is_some())
    }

    /// Applies the attributes that hold for any storage.
    #[inline]
    fn check<'a>(&self, mut loan: Loan<'a>, list_constrains: bool) -> Result<Loan<'a>, Error> {
        if let Some(list) = self.spec.shape_list.filter(|_| list_constrains && !self.is_reshaped())
        {
            check_list(
                "shape",
                list,
                self.listed_shape,
                loan.descriptor().layout().shape(),
                |_| true,
            )?;
        }
        self.spec.check_device(loan.descriptor().device())?;
        if self.spec.read_only || self.overrides.is_some_and(|new| new.read_only) {
            loan.make_read_only();
        }
        Ok(loan)
    }
}

impl Spec {
    #[inline]
    pub(super) fn check_device(&self, device: Device) -> Result<(), Error> {
        match self.device {
            Some(kind) if kind != device.kind() && !(kind == ffi::kDLCPU && device.is_host()) => {
                Err(error!(
                    Device,
                    "expected a tensor on {}, got one on {device}: move it there",
                    Device::kind_name(kind)
                ))
            }
            _ => Ok(()),
        }
    }
}

/// Lays a builder's view over the span of a tensor that has its own shape.
fn lay_over<'a>(loan: Loan<'a>, overrides: &Overrides) -> Result<Loan<'a>, Error> {
    let own = loan.descriptor().layout().clone();
    let (region, offset) = loan.into_region()?;
    let spec = Spec { offset_unit: Unit::Bytes, ..Spec::named("") };
    let description = Description {
        spec: &spec,
        shape: Some(own.shape()),
        strides: (!own.is_row_major()).then(|| own.strides()),
        offset: (offset != 0).then_some(offset),
        overrides: Some(overrides),
        ..Description::NONE
    };
    description.lay_out(region)
}

/// Converts between the storage's elements, bytes, and scalars of the dtype, which is valid.
#[derive(Clone, Copy)]
struct Units {
    dtype: DataType,
    scalars: i64,
}

impl Units {
    #[inline]
    fn to_scalars(self, value: i64, unit: Unit) -> Result<i64, Error> {
        let (dtype, bits) = (self.dtype, self.dtype.element_bits() as i64);
        match unit {
            Unit::Elements => value.checked_mul(self.scalars).ok_or_else(too_large),
            Unit::Bytes => match value.checked_mul(8).ok_or_else(too_large)? {
                total if total % bits == 0 => Ok(total / bits),
                _ => Err(error!(
                    Layout,
                    "expected a stride or offset of whole {dtype} elements, got {value} bytes"
                )),
            },
        }
    }

    #[inline]
    fn to_bytes(self, scalars: i64) -> Result<i64, Error> {
        let dtype = self.dtype;
        match scalars.checked_mul(dtype.element_bits() as i64).ok_or_else(too_large)? {
            bits if bits % 8 == 0 => Ok(bits / 8),
            _ => Err(error!(
                Layout,
                "expected an offset of whole bytes, got {scalars} {dtype} elements"
            )),
        }
    }

    #[inline]
    fn count_in(self, bytes: usize) -> i64 {
        match self.dtype.whole_bytes() {
            Some(size) => (bytes / size) as i64,
            None => (bytes as i64).saturating_mul(8) / self.dtype.element_bits() as i64,
        }
    }
}

/// How strides follow from a shape.
struct Stepping<'d> {
    strides: Option<Entries<'d>>,
    unit: Unit,
    units: Units,
    outer: usize,
    order: Order,
}

impl Stepping<'_> {
    /// Gives each axis its stated stride, or packs it against the next faster axis.
    #[inline]
    fn fill(&self, shape: &[i64], steps: &mut [i64]) -> Result<(), Error> {
        let mut packed = 1_i64;
        for position in (0..shape.len()).rev() {
            let mirrored = self.order == Order::ColumnMajor && position < self.outer;
            let k = if mirrored { self.outer - 1 - position } else { position };
            steps[k] = match self.strides.and_then(|strides| strides.get(k)) {
                Some(stride) => self.units.to_scalars(stride, self.unit)?,
                None => packed,
            };
            // A stride that saturates is refused later, if it matters.
            packed = steps[k].saturating_mul(shape[k].max(1));
        }
        Ok(())
    }
}

/// The size that makes `shape`, where it now stands as 1, fill `room`.
#[inline]
fn share_of(shape: &[i64], room: i64) -> i64 {
    let others = shape.iter().fold(1_i64, |product, &size| product.saturating_mul(size));
    if others > 0 { room.max(0) / others } else { 0 }
}

/// The largest size of axis `k`, which now stands as 1, that keeps every element inside `room`.
fn largest_fit(k: usize, shape: &[i64], steps: &[i64], room: i64) -> i64 {
    let reach = |(&size, &step): (&i64, &i64)| (size.max(1) - 1).saturating_mul(step).max(0);
    let one = shape.iter().zip(steps).map(reach).fold(1, i64::saturating_add);
    if room < one {
        0
    } else {
        (room - one).checked_div(steps[k].max(0)).map_or(1, |more| more + 1)
    }
}

/// Checks values against the entries of a list that are not `_`.
#[inline]
fn check_list(
    role: &str,
    list: &[Axis],
    listed: &[i64],
    got: &[i64],
    matters: impl Fn(usize) -> bool,
) -> Result<(), Error> {
    let entries = Entries { values: listed, list };
    let agrees = |(k, &value): (usize, &i64)| {
        !matters(k) || entries.get(k).is_none_or(|listed| listed == value)
    };
    if list.len() == got.len() && got.iter().enumerate().all(agrees) {
        return Ok(());
    }
    Err(list_mismatch(role, entries, got))
}

#[cold]
fn list_mismatch(role: &str, entries: Entries<'_>, got: &[i64]) -> Error {
    let values =
        Listed((0..entries.list.len()).map(|k| entries.get(k).map_or(Axis::Any, Axis::Fixed)));
    let kind = match role {
        _ if entries.list.len() != got.len() => crate::ErrorKind::Rank,
        "shape" => crate::ErrorKind::Shape,
        _ => crate::ErrorKind::Layout,
    };
    Error::new(kind, format_args!("expected the {role} {values}, got {got:?}"))
}

#[cold]
fn wrong_length(
    layout: Layout,
    inferred: Option<usize>,
    dtype: DataType,
    bytes: usize,
    item_size: usize,
) -> Error {
    let sizes = layout.shape().iter().enumerate();
    let shape = Listed(
        sizes.map(|(k, &size)| if inferred == Some(k) { Axis::Any } else { Axis::Fixed(size) }),
    );
    let (len, remedy) = (bytes / item_size, "correct the shape, or give strides or an offset");
    match dtype.size_of(layout.count()) {
        Some(needed) if inferred.is_none() => {
            error!(
                Shape,
                "expected storage of length {} for {dtype}{shape}, got {len}: {remedy}",
                needed / item_size
            )
        }
        Some(_) => error!(
            Shape,
            "expected storage that fills {dtype}{shape}, got a length of {len}: {remedy}"
        ),
        None => too_large(),
    }
}

/// The body of `IntoDlpack`.
#[inline]
pub fn into_dlpack<T: Storage + Send + 'static>(
    value: T,
    overrides: Option<&Overrides>,
    name: &'static str,
) -> Result<ManagedTensor, Rejected<T>> {
    let outer = Description { overrides, ..Description::NONE };
    export(value, |value| value.lend_mut(&outer).map_err(|error| error.during("export", name)))
}

/// The body of `AsDlpack`, given `lend(&Description::NONE)`.
#[inline]
pub fn as_dlpack<'a>(
    loan: Result<Loan<'a>, Error>,
    name: &'static str,
) -> Result<TensorView<'a>, Error> {
    loan.map(Loan::into_view).map_err(|error| error.during("view", name))
}

/// The body of `AsDlpackMut`, given `lend_mut(&Description::NONE)`.
#[inline]
pub fn as_dlpack_mut<'a>(
    loan: Result<Loan<'a>, Error>,
    name: &'static str,
) -> Result<TensorViewMut<'a>, Error> {
    loan.and_then(Loan::into_view_mut).map_err(|error| error.during("view", name))
}
