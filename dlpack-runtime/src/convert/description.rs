//! The export half: from the values of a type's annotated fields to a tensor inside its storage.

use super::entries::Entries;
use super::{Facts, Overrides, Spec, Unit};
use crate::error::{Error, ErrorKind, Rejected, error};
use crate::ffi;
use crate::tensor::{Loan, ManagedTensor, TensorView, TensorViewMut, export};
use crate::value::{DataType, Device};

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
    #[cfg_attr(not(debug_assertions), inline(always))]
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inner(&self, spec: &'d Spec) -> Self {
        Self { spec, overrides: self.overrides, ..Self::NONE }
    }

    /// Applies the description to storage that has a shape of its own and no derive.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply_to<'a>(&self, loan: Loan<'a>) -> Result<Loan<'a>, Error> {
        match self.overrides {
            Some(overrides) if overrides.changes_layout() => {
                self.constrain(lay_over(loan, overrides)?)
            }
            _ => self.constrain(loan),
        }
    }

    /// Checks that a tensor with a shape of its own agrees with the description.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn constrain<'a>(&self, loan: Loan<'a>) -> Result<Loan<'a>, Error> {
        let got = loan.descriptor();
        if let Some(values) = self.shape.filter(|_| !self.is_reshaped()) {
            Entries { values, list: &[] }
                .check(ErrorKind::Shape, got.layout().shape(), |_| true)?;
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn check<'a>(
        &self,
        mut loan: Loan<'a>,
        list_constrains: bool,
    ) -> Result<Loan<'a>, Error> {
        if let Some(list) = self.spec.shape_list.filter(|_| list_constrains && !self.is_reshaped())
        {
            let shape = loan.descriptor().layout().shape();
            Entries { values: self.listed_shape, list }.check(ErrorKind::Shape, shape, |_| true)?;
        }
        self.spec.check_device(loan.descriptor().device())?;
        if self.spec.read_only || self.overrides.is_some_and(|new| new.read_only) {
            loan.make_read_only();
        }
        Ok(loan)
    }
}

impl Spec {
    #[cfg_attr(not(debug_assertions), inline(always))]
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

/// The body of `IntoDlpack`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn into_dlpack<T: Storage + Send + 'static>(
    value: T,
    overrides: Option<&Overrides>,
    name: &'static str,
) -> Result<ManagedTensor, Rejected<T>> {
    let outer = Description { overrides, ..Description::NONE };
    export(
        value,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |value| name_export(value.lend_mut(&outer), name),
    )
}

/// Not a closure, which a debug build would have again for each exported type.
#[cfg_attr(not(debug_assertions), inline(always))]
fn name_export<'a>(loan: Result<Loan<'a>, Error>, name: &'static str) -> Result<Loan<'a>, Error> {
    loan.map_err(|error| error.during("export", name))
}

/// The body of `AsDlpack`, given `lend(&Description::NONE)`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn as_dlpack<'a>(
    loan: Result<Loan<'a>, Error>,
    name: &'static str,
) -> Result<TensorView<'a>, Error> {
    loan.map(Loan::into_view).map_err(|error| error.during("view", name))
}

/// The body of `AsDlpackMut`, given `lend_mut(&Description::NONE)`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn as_dlpack_mut<'a>(
    loan: Result<Loan<'a>, Error>,
    name: &'static str,
) -> Result<TensorViewMut<'a>, Error> {
    loan.and_then(Loan::into_view_mut).map_err(|error| error.during("view", name))
}
