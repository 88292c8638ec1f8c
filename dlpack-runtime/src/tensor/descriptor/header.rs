//! A descriptor from a C header, and back to one.

use super::{Address, Descriptor};
use crate::error::{Error, error, out_of_line};
use crate::ffi::{self, DLPACK_MAJOR_VERSION, DLTensor};
use crate::value::{Device, Layout, Stream, too_large};

#[inline]
pub(in crate::tensor) fn null_tensor() -> Error {
    error!(Malformed, "expected a tensor, got a null pointer")
}

#[inline]
pub(in crate::tensor) fn wrong_version(major: u32, minor: u32) -> Error {
    error!(
        Version,
        "expected DLPack version {DLPACK_MAJOR_VERSION}.x, got {major}.{minor}: ask the producer for version {DLPACK_MAJOR_VERSION}"
    )
}

impl Descriptor {
    /// Copies and validates a foreign header. `flags` is `None` for a legacy tensor.
    ///
    /// # Safety
    ///
    /// `raw.shape` and `raw.strides` are each null or readable for `raw.ndim` values. They are not
    /// read if the rank is out of range. The flags allow writes only if the memory's producer does.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn read(raw: &DLTensor, flags: Option<u64>) -> Result<Self, Error> {
        // SAFETY: the caller's promise is the same.
        let descriptor = match unsafe { Self::read_usual(raw) } {
            Some(descriptor) => descriptor,
            // SAFETY: likewise.
            None => out_of_line(move || unsafe { Self::read_any(raw, flags) })?,
        };
        // SAFETY: the caller vouches for the flags.
        Ok(unsafe { descriptor.with_flags(flags) })
    }

    /// # Safety
    ///
    /// It has just been read, and the flags are as for [`read`](Self::read).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::tensor) unsafe fn with_flags(mut self, flags: Option<u64>) -> Self {
        // Both ways give these values. Stating them here lets the optimiser drop later tests of them.
        (self.private_gaps, self.synchronized) = (false, false);
        self.stream = Stream::LEGACY_DEFAULT;
        self.legacy = flags.is_none();
        self.read_only = flags.is_none_or(|flags| flags & ffi::DLPACK_FLAG_BITMASK_READ_ONLY != 0);
        self
    }

    /// # Safety
    ///
    /// As for [`read`](Self::read).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::tensor) unsafe fn read_usual(raw: &DLTensor) -> Option<Self> {
        let DLTensor { data, device, ndim, dtype, shape, strides, byte_offset } = *raw;
        if shape.is_null() || data.is_null() {
            return None;
        }
        let first = data.cast::<u8>().wrapping_add(usize::try_from(byte_offset).ok()?);
        if first.addr() < data.addr() {
            return None;
        }
        // SAFETY: `k < ndim`, the list is not null, and the caller vouches for `ndim` values.
        let read = |list: *mut i64, k| unsafe { list.wrapping_add(k).read_unaligned() };
        // One test of the pointer is quicker than one for each axis.
        let rank = ndim as u32 as usize;
        let layout = match strides.is_null() {
            true => Layout::usual(
                rank,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |k, packed| (read(shape, k), packed),
            )?,
            false => Layout::usual(
                rank,
                #[cfg_attr(not(debug_assertions), inline(always))]
                |k, _| (read(shape, k), read(strides, k)),
            )?,
        };
        Self::usual(first, device.into(), dtype.into(), layout)
    }

    /// # Safety
    ///
    /// As for [`read`](Self::read).
    unsafe fn read_any(raw: &DLTensor, flags: Option<u64>) -> Result<Self, Error> {
        let DLTensor { data, device, ndim, dtype, shape, strides, byte_offset } = *raw;
        let Ok(rank) = usize::try_from(ndim) else {
            return Err(error!(Malformed, "expected a rank of 0 or more, got {ndim}"));
        };
        if shape.is_null() && rank != 0 {
            return Err(error!(Malformed, "expected the sizes of {rank} axes, got a null `shape`"));
        }
        let layout = Layout::new(rank, |k, packed| {
            // SAFETY: `k < rank`, so `shape` is not null, and the caller vouches for `rank` values.
            let size = unsafe { shape.wrapping_add(k).read_unaligned() };
            if strides.is_null() {
                return (size, packed);
            }
            // SAFETY: likewise for `strides`, which is not null.
            (size, unsafe { strides.wrapping_add(k).read_unaligned() })
        })?;

        let device = Device::from(device);
        let mut first = Address { base: data.cast(), offset: byte_offset };
        if device.has_addresses() && !data.is_null() && layout.count() != 0 {
            let offset = usize::try_from(byte_offset).map_err(|_| too_large())?;
            data.addr().checked_add(offset).ok_or_else(too_large)?;
            first = Address::at(first.base.wrapping_add(offset));
        }
        let padded =
            flags.is_some_and(|flags| flags & ffi::DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED != 0);
        Self::with_padding(first, device, dtype.into(), padded, layout)
    }

    /// The flags of a versioned header.
    #[inline]
    pub(crate) fn flags(&self) -> u64 {
        let flag = |set: bool, flag: u64| if set { flag } else { 0 };
        flag(self.read_only, ffi::DLPACK_FLAG_BITMASK_READ_ONLY)
            | flag(self.padded, ffi::DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED)
    }

    /// A C header whose `shape` and `strides` point into `self`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_raw(&self) -> DLTensor {
        self.to_raw_with(self.layout.shape().as_ptr(), self.layout.strides().as_ptr())
    }

    /// A C header that points to copies of the shape and strides.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn to_raw_with(&self, shape: *const i64, strides: *const i64) -> DLTensor {
        DLTensor {
            data: self.first.base.cast(),
            device: self.device.into(),
            ndim: self.layout.rank() as i32,
            dtype: self.dtype.into(),
            shape: shape.cast_mut(),
            strides: strides.cast_mut(),
            byte_offset: self.first.offset,
        }
    }
}

#[cfg(test)]
mod tests;
