//! The validated copy of a tensor's header, which all later code reads in place of the original.

#![warn(clippy::indexing_slicing, clippy::unwrap_used)]

use core::fmt;
use core::ops::Range;

use crate::error::{Error, aside, error};
use crate::ffi::{self, DLTensor};
use crate::value::{DataType, Device, Layout, Stream, too_large};

/// A position in memory: an address with offset 0, or an opaque handle and an offset into it.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) base: *mut u8,
    pub(crate) offset: u64,
}

impl Address {
    pub(crate) const NULL: Self = Self::at(core::ptr::null_mut());

    #[inline]
    pub(crate) const fn at(base: *mut u8) -> Self {
        Self { base, offset: 0 }
    }

    /// Moves by a distance that the caller has proved to stay inside the memory.
    #[inline]
    pub(crate) fn moved(self, bytes: isize, device: Device) -> Self {
        if device.has_addresses() {
            Self::at(self.base.wrapping_offset(bytes))
        } else {
            Self { offset: self.offset.wrapping_add_signed(bytes as i64), ..self }
        }
    }
}

/// A tensor's header, with its own copy of the shape and strides.
///
/// It is proved that the dtype has a size, that a tensor with elements is not null, and that its
/// span in bytes fits `isize` and does not wrap around the address space. It says nothing about the
/// memory being alive: that is the promise of the type that holds the descriptor.
pub struct Descriptor {
    first: Address,
    device: Device,
    dtype: DataType,
    layout: Layout,
    padded: bool,
    pub(crate) stream: Stream,
    pub(crate) read_only: bool,
    /// It came with no flags, which is the only reason that it is read-only.
    pub(crate) legacy: bool,
    /// The gaps between its elements may be borrowed by other Rust code, so no slice may span them.
    pub(crate) private_gaps: bool,
    /// It is managed memory on which no device is working.
    pub(crate) synchronized: bool,
}

impl Clone for Descriptor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn clone(&self) -> Self {
        Self { layout: self.layout.clone(), ..*self }
    }
}

// SAFETY: a descriptor is plain data, and its safe methods never read through its pointer.
unsafe impl Send for Descriptor {}
// SAFETY: as for `Send`.
unsafe impl Sync for Descriptor {}

impl Descriptor {
    /// Copies and validates a foreign header. `flags` is `None` for a legacy tensor.
    ///
    /// # Safety
    ///
    /// `raw.shape` and `raw.strides` are each null or readable for `raw.ndim` values. They are not
    /// read if the rank is out of range.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn read(raw: &DLTensor, flags: Option<u64>) -> Result<Self, Error> {
        // SAFETY: the caller's promise is the same.
        let mut descriptor = match unsafe { Self::read_usual(raw) } {
            Some(descriptor) => descriptor,
            // SAFETY: likewise.
            None => aside(move || unsafe { Self::read_any(raw, flags) })?,
        };
        // Both ways give these values. Stating them here lets the optimiser drop later tests of them.
        (descriptor.private_gaps, descriptor.synchronized) = (false, false);
        descriptor.stream = Stream::LEGACY_DEFAULT;
        descriptor.legacy = flags.is_none();
        descriptor.read_only =
            flags.is_none_or(|flags| flags & ffi::DLPACK_FLAG_BITMASK_READ_ONLY != 0);
        Ok(descriptor)
    }

    /// # Safety
    ///
    /// As for [`read`](Self::read).
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn read_usual(raw: &DLTensor) -> Option<Self> {
        let DLTensor { data, device, ndim, dtype, shape, strides, byte_offset } = *raw;
        if shape.is_null() || strides.is_null() || data.is_null() {
            return None;
        }
        let first = data.cast::<u8>().wrapping_add(usize::try_from(byte_offset).ok()?);
        if first.addr() < data.addr() {
            return None;
        }
        let layout = Layout::usual(
            ndim as u32 as usize,
            #[cfg_attr(not(debug_assertions), inline(always))]
            |k, _| {
                // SAFETY: `k < ndim`, the pointer is not null, and the caller vouches for `ndim` values.
                let size = unsafe { shape.wrapping_add(k).read_unaligned() };
                // SAFETY: likewise.
                (size, unsafe { strides.wrapping_add(k).read_unaligned() })
            },
        )?;
        Self::usual(first, device.into(), dtype.into(), layout)
    }

    /// The quick way to what [`new`](Self::new) gives, for a [usual](Layout::usual) layout of scalars
    /// of whole bytes, on a device with addresses.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn usual(
        first: *mut u8,
        device: Device,
        dtype: DataType,
        layout: Layout,
    ) -> Option<Self> {
        if !(device.has_addresses() && dtype.is_whole_scalar() && layout.is_row_major()) {
            return None;
        }
        // No scalar is wider, so one bound serves every dtype.
        const WIDEST: usize = 32;
        if first.is_null() || !(1..=isize::MAX as usize / WIDEST).contains(&layout.count()) {
            return None;
        }
        first.addr().checked_add(layout.count() * WIDEST)?;
        Some(Self::proved(Address::at(first), device, dtype, layout))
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

    /// Describes read-only memory whose first element is at `first`.
    pub(crate) fn new(
        first: Address,
        device: Device,
        dtype: DataType,
        layout: Layout,
    ) -> Result<Self, Error> {
        Self::with_padding(first, device, dtype, false, layout)
    }

    pub(crate) fn with_padding(
        mut first: Address,
        device: Device,
        dtype: DataType,
        padded: bool,
        layout: Layout,
    ) -> Result<Self, Error> {
        dtype.validate()?;
        let padded = padded && dtype.bits() < 8;
        let (bytes_below, span_bytes) = extent(dtype, padded, &layout)?;
        if layout.count() == 0 {
            first = Address::NULL;
        } else if first.base.is_null() {
            let count = layout.count();
            return Err(error!(
                Malformed,
                "expected memory for {count} elements, got a null `data`: was its storage freed?"
            ));
        } else {
            let (position, lowest, highest) = match device.has_addresses() {
                true => (first.base.addr() as u64, 1, usize::MAX as u64),
                false => (first.offset, 0, u64::MAX),
            };
            let start = position.checked_sub(bytes_below as u64).filter(|&start| start >= lowest);
            let end = start.and_then(|start| start.checked_add(span_bytes as u64));
            end.filter(|&end| end <= highest).ok_or_else(too_large)?;
        }
        Ok(Self { padded, ..Self::proved(first, device, dtype, layout) })
    }

    /// A host tensor of shape `[0]`. `dtype` comes from a validated descriptor.
    pub(crate) const fn empty(dtype: DataType) -> Self {
        Self::proved(Address::NULL, Device::CPU, dtype, Layout::empty())
    }

    /// Describes read-only memory, for which the caller has proved all that the type states.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const fn proved(
        first: Address,
        device: Device,
        dtype: DataType,
        layout: Layout,
    ) -> Self {
        Self {
            first,
            device,
            dtype,
            layout,
            padded: false,
            stream: Stream::LEGACY_DEFAULT,
            read_only: true,
            legacy: false,
            private_gaps: false,
            synchronized: false,
        }
    }

    #[inline]
    pub(crate) fn first(&self) -> Address {
        self.first
    }

    /// Where the lowest element is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn start(&self) -> Address {
        match self.layout.below() {
            0 => self.first,
            below => self
                .first
                .moved(-((below * self.element_bytes().unwrap_or(0)) as isize), self.device),
        }
    }

    /// The bytes from the lowest element to the end of the highest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn span_bytes(&self) -> usize {
        match self.element_bytes() {
            Some(bytes) => self.layout.span() * bytes,
            None => self.dtype.size_of(self.layout.count()).unwrap_or(0),
        }
    }

    /// The span as addresses, or on an opaque device as offsets into the handle.
    #[inline]
    pub(crate) fn byte_range(&self) -> Range<u64> {
        let Address { base, offset } = self.start();
        let start = if self.device.has_addresses() { base.addr() as u64 } else { offset };
        start..start + self.span_bytes() as u64
    }

    #[inline]
    pub(crate) fn device(&self) -> Device {
        self.device
    }

    #[inline]
    pub(crate) fn dtype(&self) -> DataType {
        self.dtype
    }

    #[inline]
    pub(crate) fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether each element with lanes of under eight bits is rounded up to whole bytes.
    #[inline]
    pub(crate) fn is_padded(&self) -> bool {
        self.padded
    }

    /// The bytes in one element, unless elements share bytes.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn element_bytes(&self) -> Option<usize> {
        element_bytes(self.dtype, self.padded)
    }

    /// Whether the host may read the memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_on_host(&self) -> bool {
        self.device.is_host() || (self.device.is_managed() && self.synchronized)
    }

    /// Whether the two spans share a byte.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        // The host and its CUDA and ROCm devices have one address space between them.
        let same_space = match (self.device.has_addresses(), other.device.has_addresses()) {
            (true, true) => true,
            _ => self.device == other.device && self.first.base == other.first.base,
        };
        let (ours, theirs) = (self.byte_range(), other.byte_range());
        same_space && ours.start.max(theirs.start) < ours.end.min(theirs.end)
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

    pub(crate) fn debug(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct(name)
            .field("dtype", &self.dtype)
            .field("shape", &self.layout.shape())
            .field("strides", &self.layout.strides())
            .field("device", &self.device)
            .field("read_only", &self.read_only)
            .finish_non_exhaustive()
    }
}

/// Prints as `float32[2, 3]`.
impl fmt::Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.dtype, self.layout.shape())
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn element_bytes(dtype: DataType, padded: bool) -> Option<usize> {
    if padded { Some(dtype.element_bits().div_ceil(8)) } else { dtype.whole_bytes() }
}

/// The bytes below the first element, and in the whole span.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn extent(
    dtype: DataType,
    padded: bool,
    layout: &Layout,
) -> Result<(usize, usize), Error> {
    match element_bytes(dtype, padded) {
        Some(bytes) => {
            let span = layout.span().checked_mul(bytes).filter(|&span| span <= isize::MAX as usize);
            // `below` is less than the span, so its product fits if the span's does.
            Ok((layout.below().wrapping_mul(bytes), span.ok_or_else(too_large)?))
        }
        None if layout.is_row_major() => {
            Ok((0, dtype.size_of(layout.count()).ok_or_else(too_large)?))
        }
        None => Err(error!(
            Layout,
            "expected packed {dtype} elements to be row-major and contiguous, got other strides"
        )),
    }
}
