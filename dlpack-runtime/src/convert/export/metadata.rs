//! The values of a type's annotated fields, and how they constrain a tensor that has its own shape.

use super::Overrides;
use crate::error::{Error, ErrorKind, error, out_of_line};
use crate::signature::Signature;
use crate::tensor::Loan;
use crate::value::{DataType, Device};

/// The values of a type's annotated fields.
#[derive(Clone, Copy)]
pub struct Metadata<'m> {
    /// The type's attributes.
    pub signature: &'m Signature,
    /// The value of each name in the lists, by its slot.
    pub names: &'m [Option<i64>],
    /// The field of a `..batch`.
    pub rest: Option<&'m [i64]>,
    /// The `shape` field or expression.
    pub shape: Option<&'m [i64]>,
    /// The `strides` field or expression.
    pub strides: Option<&'m [i64]>,
    /// The `offset` field or expression.
    pub offset: Option<i64>,
    /// The `dtype` field or expression.
    pub dtype: Option<DataType>,
    /// The `device` field.
    pub device: Option<Device>,
    /// What a builder changes. It passes down to the innermost storage.
    pub overrides: Option<&'m Overrides>,
}

impl<'m> Metadata<'m> {
    /// What surrounds the outermost type: nothing. Flat storage is then one axis.
    pub const NONE: Self = Self {
        signature: &Signature::UNKNOWN,
        names: &[],
        rest: None,
        shape: None,
        strides: None,
        offset: None,
        dtype: None,
        device: None,
        overrides: None,
    };

    /// The metadata of the type inside `self`, for its derive to fill in.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn inner(&self, signature: &'m Signature) -> Self {
        Self { signature, overrides: self.overrides, ..Self::NONE }
    }

    /// What surrounds the variants of an enum, of signature `own`, inside `self`. A layout passes
    /// through to flat variants. The dtype and the device are theirs, and are only compared afterwards.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn for_variants(&self, own: &Signature) -> Self {
        match own.flat && self.signature.lays_out {
            true => Self { dtype: None, device: None, ..*self },
            false => self.inner(&Signature::UNKNOWN),
        }
    }

    /// Applies the metadata to storage that has a shape of its own and no derive.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn apply_to<'a>(&self, loan: Loan<'a>) -> Result<Loan<'a>, Error> {
        match self.overrides {
            Some(overrides) if overrides.changes_layout() => {
                self.constrain(lay_over(loan, overrides)?)
            }
            _ => self.constrain(loan),
        }
    }

    /// Checks that a tensor with a shape of its own agrees with the metadata.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn constrain<'a>(&self, loan: Loan<'a>) -> Result<Loan<'a>, Error> {
        let got = loan.descriptor();
        if let Some(stated) = self.shape.filter(|_| !self.is_reshaped()) {
            if !stated.iter().eq(got.layout().shape()) {
                let same_rank = stated.len() == got.layout().rank();
                let kind = if same_rank { ErrorKind::Shape } else { ErrorKind::Rank };
                let axes = got.layout().snapshot();
                return Err(out_of_line(move || {
                    let got = axes.parts().0;
                    Error::new(kind, format_args!("expected the shape {stated:?}, got {got:?}"))
                }));
            }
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
        let Self { signature, names, rest, .. } = *self;
        let layout = loan.descriptor().layout();
        if signature.shape.is_some() && list_constrains && !self.is_reshaped() {
            if let Err(kind) = self.match_list(layout.shape()) {
                let axes = layout.snapshot();
                return Err(out_of_line(move || {
                    signature.unlisted_shape(kind, names, rest, axes.parts().0)
                }));
            }
        }
        signature.check_device(loan.descriptor().device())?;
        if signature.read_only || self.overrides.is_some_and(|new| new.read_only) {
            loan.make_read_only();
        }
        Ok(loan)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn match_list(&self, shape: &[i64]) -> Result<(), ErrorKind> {
        // A name with no value stands for a size that was inferred.
        let agrees = |size, name: &Option<i64>| name.is_none_or(|value| value == size);
        self.signature.match_shape(shape, |slot, size| {
            self.names.get(slot).is_some_and(|name| agrees(size, name))
        })?;
        let Some(stated) = self.rest else { return Ok(()) };
        match shape.get(self.signature.rest_axes(shape.len())) {
            Some(rest) if rest == stated => Ok(()),
            Some(rest) if rest.len() == stated.len() => Err(ErrorKind::Shape),
            _ => Err(ErrorKind::Rank),
        }
    }
}

/// Lays a builder's view over the span of a tensor that has its own shape.
fn lay_over<'a>(loan: Loan<'a>, overrides: &Overrides) -> Result<Loan<'a>, Error> {
    let own = loan.descriptor().layout().clone();
    let (region, offset) = loan.into_region()?;
    let metadata = Metadata {
        signature: const { &Signature::UNKNOWN.in_bytes(false, true) },
        shape: Some(own.shape()),
        strides: (!own.is_row_major()).then(|| own.strides()),
        offset: (offset != 0).then_some(offset),
        overrides: Some(overrides),
        ..Metadata::NONE
    };
    metadata.lay_out(region)
}
