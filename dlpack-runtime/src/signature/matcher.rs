//! The one interpreter of shape lists: checks a tensor against a signature, and binds its names.
//!
//! An import binds each name to the first size that it meets. An export knows the values already.
//! Either passes `bind(slot, size)`, which says whether the name can have that size.

use core::ops::Range;

use super::{Axis, Signature, messages};
use crate::cast::can_cast;
use crate::error::{Error, ErrorKind, Remedy, error, out_of_line};
use crate::ffi;
use crate::tensor::Descriptor;
use crate::value::{DataType, Device, MAX_RANK};

impl Axis {
    /// The value of a constant, or of a name whose slot is in `names`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn value(self, names: &[Option<i64>]) -> Option<i64> {
        match self {
            Self::Fixed(value) => Some(value),
            Self::Name(_, slot) => *names.get(slot)?,
            Self::Any | Self::Rest(_) | Self::Element | Self::Formula(..) => None,
        }
    }
}

impl Signature {
    /// Checks the dtype, the shape and the device, and fills in the `names` that have no value yet.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check(
        &self,
        tensor: &Descriptor,
        names: &mut [Option<i64>],
    ) -> Result<(), Error> {
        self.check_casting(tensor, names, self.casts)
    }

    /// Likewise for storage, of which only the type around it knows whether it `casts`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_casting(
        &self,
        tensor: &Descriptor,
        names: &mut [Option<i64>],
        casts: bool,
    ) -> Result<(), Error> {
        if self.states_shape {
            let (dtype, shape) = (tensor.dtype(), tensor.layout().shape());
            let outcome = match self.dtype {
                Some(own) if own != dtype && !(casts && can_cast(dtype, own)) => {
                    Err(ErrorKind::DataType)
                }
                _ => self.match_shape(
                    shape,
                    #[cfg_attr(not(debug_assertions), inline(always))]
                    |slot, size| bind(names, slot, size),
                ),
            };
            if let Err(kind) = outcome {
                let axes = tensor.layout().snapshot();
                return Err(out_of_line(move || messages::mismatch(self, kind, dtype, axes)));
            }
        }
        self.check_device(tensor.device())
    }

    /// Whether the type, or a variant of it, stands for this dtype with no cast. The shape is left out
    /// where a type around it has laid the tensor over flat data.
    pub(crate) fn takes_as_is(&self, dtype: DataType, shape: Option<&[i64]>) -> bool {
        // Another library's array may take more shapes than it states, so it is left to its import.
        let stated = shape.filter(|_| self.states_shape && (self.flat || self.data.is_some()));
        let is_refused = |shape| {
            let names = &mut [None; MAX_RANK];
            self.match_shape(shape, |k, size| bind(names, k, size)).is_err()
        };
        if stated.is_some_and(is_refused) {
            return false;
        }
        let shape = shape.filter(|_| !self.lays_out);
        match (self.dtype, self.variants, self.data) {
            (Some(own), ..) => own == dtype,
            (None, [], Some(data)) if !self.as_bytes => data.takes_as_is(dtype, shape),
            (None, [], _) => true,
            (None, variants, _) => variants.iter().any(|(_, own)| own.takes_as_is(dtype, shape)),
        }
    }

    /// Whether each variant that stands for this dtype can adopt memory. Any other copies it.
    #[inline]
    pub(crate) fn variants_adopt(&self, dtype: DataType) -> bool {
        self.variants.iter().all(|(_, own)| {
            (own.adopts && own.variants_adopt(dtype)) || own.dtype.is_some_and(|own| own != dtype)
        })
    }

    /// Checks the rank and every size. The error is `Rank` or `Shape`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn match_shape(
        &self,
        shape: &[i64],
        mut bind: impl FnMut(usize, i64) -> bool,
    ) -> Result<(), ErrorKind> {
        let (list, element) = (self.shape.unwrap_or_default(), self.element.sizes());
        let least =
            (list.len() - usize::from(self.rest.is_some()) + self.unlisted()).max(element.len());
        if shape.len() < least || self.rank.is_some_and(|rank| rank != shape.len()) {
            return Err(ErrorKind::Rank);
        }
        for (entry, &axis) in list.iter().enumerate() {
            let fits = match (axis, shape.get(self.axis_of(entry, shape.len()))) {
                (Axis::Fixed(fixed), Some(&size)) => size == fixed,
                // No size is negative, and the mask tells the optimiser so.
                (Axis::Name(_, slot), Some(&size)) => bind(slot, size & i64::MAX),
                _ => true,
            };
            if !fits {
                return Err(ErrorKind::Shape);
            }
        }
        let last = &shape[shape.len() - element.len()..];
        match last.iter().zip(element).all(|(&size, &own)| size == own as i64) {
            true => Ok(()),
            false => Err(ErrorKind::Shape),
        }
    }

    /// The axis that an entry of the list stands on, in a tensor of a rank that suits the list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn axis_of(&self, entry: usize, rank: usize) -> usize {
        match self.rest {
            Some(start) if entry > start => entry + self.rest_axes(rank).len() - 1,
            _ => entry,
        }
    }

    /// The axes that `..batch` or `..` stands for, in a tensor of a rank that suits the list.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn rest_axes(&self, rank: usize) -> Range<usize> {
        let (Some(start), Some(list)) = (self.rest, self.shape) else { return 0..0 };
        start..start + (rank + 1).saturating_sub(list.len() + self.unlisted())
    }

    /// The rank that the shape list gives, if `..batch` has `rest` axes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn listed_rank(&self, rest: usize) -> Option<usize> {
        let entries = self.shape?.len() + self.unlisted();
        Some(if self.rest.is_some() { entries + rest - 1 } else { entries })
    }

    /// The size that the shape list gives to axis `k`, from the values of its names and of `..batch`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn listed_size(&self, k: usize, names: &[Option<i64>], rest: &[i64]) -> Option<i64> {
        let entry = match self.rest {
            Some(start) if k >= start + rest.len() => k + 1 - rest.len(),
            Some(start) if k >= start => return Some(rest[k - start]),
            _ => k,
        };
        self.shape?.get(entry)?.value(names)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_device(&self, device: Device) -> Result<(), Error> {
        match self.device {
            Some(kind) if kind != device.kind() && !(kind == ffi::kDLCPU && device.is_host()) => {
                Err(error!(
                    Device,
                    remedy =
                        Remedy::new("move it there").if_written(Remedy::new("allocate it there")),
                    "expected a tensor on {}, got one on {device}",
                    Device::kind_name(kind)
                ))
            }
            _ => Ok(()),
        }
    }
}

/// Gives a name its first size, or compares it with that. A name with no slot takes any.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn bind(names: &mut [Option<i64>], slot: usize, size: i64) -> bool {
    names.get_mut(slot).is_none_or(|name| *name.get_or_insert(size) == size)
}
