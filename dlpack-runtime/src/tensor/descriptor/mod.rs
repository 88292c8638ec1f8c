//! The validated copy of a tensor's header, which all later code reads in place of the original.

#![warn(clippy::indexing_slicing, clippy::unwrap_used)]

mod access;
mod header;
mod rights;

pub(crate) use access::check_bools;
pub(super) use header::{null_tensor, wrong_version};

use core::fmt;
use core::ops::Range;

use crate::error::{Error, error};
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
///
/// It also records what its holder may do with the memory. A new one grants nothing but reading.
/// Safe code can only take a right away, and each grant is `unsafe`.
pub struct Descriptor {
    first: Address,
    device: Device,
    dtype: DataType,
    layout: Layout,
    padded: bool,
    stream: Stream,
    read_only: bool,
    /// It came with no flags, which is the only reason that it is read-only.
    legacy: bool,
    /// The gaps between its elements may be borrowed by other Rust code, so no slice may span them.
    private_gaps: bool,
    /// It is managed memory on which no device is working.
    synchronized: bool,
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
        // SAFETY: a whole scalar has a size of at most `WIDEST`, and for that size the span was
        // shown to fit `isize` and to end inside the address space. `first` is not null.
        Some(unsafe { Self::new_unchecked(Address::at(first), device, dtype, layout) })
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

    #[inline]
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
        // SAFETY: the dtype is valid, `extent` has bounded the span, and the address was checked.
        Ok(Self { padded, ..unsafe { Self::new_unchecked(first, device, dtype, layout) } })
    }

    /// A host tensor of the same dtype, and of shape `[0]`.
    pub(super) const fn emptied(&self) -> Self {
        // SAFETY: the dtype is that of a descriptor, and an empty tensor has no span.
        unsafe { Self::new_unchecked(Address::NULL, Device::CPU, self.dtype, Layout::empty()) }
    }

    /// Describes read-only memory.
    ///
    /// # Safety
    ///
    /// All that the type proves holds for these parts.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) const unsafe fn new_unchecked(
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
        let start = match self.is_addressed() {
            true => (base.addr() as u64).saturating_add(offset),
            false => offset,
        };
        start..start.saturating_add(self.span_bytes() as u64)
    }

    /// Whether [`byte_range`](Self::byte_range) gives addresses.
    #[inline]
    pub(crate) fn is_addressed(&self) -> bool {
        self.device.has_addresses() || self.device.handles_are_addresses()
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

    /// Whether the two spans share a byte.
    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        // The host and its CUDA, ROCm and oneAPI devices have one address space between them.
        let same_space = match (self.is_addressed(), other.is_addressed()) {
            (true, true) => true,
            _ => self.device == other.device && self.first.base == other.first.base,
        };
        let (ours, theirs) = (self.byte_range(), other.byte_range());
        same_space && ours.start.max(theirs.start) < ours.end.min(theirs.end)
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
