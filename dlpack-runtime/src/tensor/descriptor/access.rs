//! The checks that stand between a descriptor and a typed pointer into its memory.

use core::ptr::NonNull;

use super::Descriptor;
use crate::error::{Error, error};
use crate::ffi;
use crate::value::{DataType, Element, ElementType};

impl Descriptor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_host(&self) -> Result<(), Error> {
        let device = self.device();
        if self.is_on_host() {
            Ok(())
        } else if device.is_managed() {
            Err(error!(
                Device,
                "expected host memory, got {device}, which a device may be using: call `ManagedTensor::synchronize` first, or use `DeviceBuffer`"
            ))
        } else {
            Err(error!(
                Device,
                "expected host memory, got {device}: move the tensor to the CPU, or use `DeviceBuffer`"
            ))
        }
    }

    /// Checks that the elements can be read as `item`s. With `as_bytes`, `u8` stands for any dtype.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_dtype(&self, item: &ElementType, as_bytes: bool) -> Result<(), Error> {
        let (expected, got) = (item.dtype, self.dtype());
        if self.is_padded() {
            Err(error!(
                DataType,
                "expected packed elements, got {got} padded to whole bytes: pack it first"
            ))
        } else if expected == got || (as_bytes && item.is_byte()) {
            Ok(())
        } else {
            Err(error!(DataType, "expected {expected}, got {got}"))
        }
    }

    /// Whether the memory is aligned both for `item` and for the dtype. An opaque handle always is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_aligned(&self, item: &ElementType) -> bool {
        self.start().base.addr() & (self.alignment(item) - 1) == 0 || !self.device().has_addresses()
    }

    #[inline]
    fn alignment(&self, item: &ElementType) -> usize {
        item.align.max(self.dtype().alignment())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_aligned(&self, item: &ElementType) -> Result<(), Error> {
        if self.is_aligned(item) {
            return Ok(());
        }
        let (dtype, align, start) = (self.dtype(), self.alignment(item), self.start().base);
        Err(error!(
            Alignment,
            "expected {dtype} aligned to {align} bytes, got the address {start:p}: copy the tensor, or add `copy` to the data field"
        ))
    }

    /// Checks that Rust may write to the elements. The caller must still upgrade the claim.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_writable(&self) -> Result<(), Error> {
        if self.read_only && self.legacy {
            Err(error!(
                ReadOnly,
                "expected a writable tensor, got a legacy one, which cannot say that it is: pass a writable copy, such as `numpy.array(x)`, or see `ManagedTensor::assume_writable`"
            ))
        } else if self.read_only {
            Err(error!(
                ReadOnly,
                "expected a writable tensor, got a read-only one: pass a writable copy"
            ))
        } else if self.layout().may_overlap() {
            Err(self.layout_error("elements that do not overlap", "pass a contiguous copy"))
        } else {
            Ok(())
        }
    }

    /// Refuses to lend booleans as another type, through which their owner could be handed a 2.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_writable_as(&self, item: &ElementType) -> Result<(), Error> {
        if self.dtype().code() == ffi::kDLBool && !item.is_bool {
            return Err(error!(
                DataType,
                "expected to write to a bool tensor as `bool`, not as bytes: use `bool` elements, or read-only storage"
            ));
        }
        self.check_writable()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn layout_error(&self, expected: &str, remedy: &str) -> Error {
        self.layout().snapshot().error(expected, remedy)
    }

    /// The number of `item`s in the span, once dtype, alignment and gaps allow a slice of it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn span_len(&self, item: &ElementType, as_bytes: bool) -> Result<usize, Error> {
        self.check_dtype(item, as_bytes)?;
        self.check_aligned(item)?;
        if self.private_gaps {
            return Err(self.layout_error(
                "a view with no gaps, because its gaps may be borrowed elsewhere",
                "add `copy` to the data field",
            ));
        }
        if self.span_bytes() % item.size != 0 {
            return Err(
                self.layout_error("a span of whole elements", "add `copy` to the data field")
            );
        }
        Ok(self.span_bytes() / item.size)
    }

    /// The span as an aligned slice of valid `T`s on the host, which may be read while the memory lives.
    ///
    /// # Safety
    ///
    /// The memory is alive and nothing writes to it during the call.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn slice<T: Element>(&self, as_bytes: bool) -> Result<NonNull<[T]>, Error> {
        let item = ElementType::of::<T>();
        self.check_host()?;
        let len = self.span_len(&item, as_bytes)?;
        let start = NonNull::new(self.start().base.cast::<T>()).unwrap_or(NonNull::dangling());
        if item.is_bool {
            // SAFETY: the caller vouches for the memory. It is on the host, its gaps are not private,
            // and its span is `len` bytes.
            check_bools(unsafe { core::slice::from_raw_parts(start.as_ptr().cast(), len) })?;
        }
        Ok(NonNull::slice_from_raw_parts(start, len))
    }

    /// As [`slice`](Self::slice), and every position in it is a distinct element that may be written.
    ///
    /// # Safety
    ///
    /// As for [`slice`](Self::slice).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn slice_mut<T: Element>(
        &self,
        as_bytes: bool,
    ) -> Result<NonNull<[T]>, Error> {
        self.check_host()?;
        self.check_writable_as(&ElementType::of::<T>())?;
        if self.layout().has_gaps() {
            return Err(self.layout_error(
                "a mutable tensor with no gaps, because they belong to someone else",
                "pass a contiguous array, or take an ndarray view",
            ));
        }
        // SAFETY: the caller's promise is the same.
        unsafe { self.slice(as_bytes) }
    }
}

/// Checks that each byte is a valid `bool`.
pub(crate) fn check_bools(bytes: &[u8]) -> Result<(), Error> {
    // A fold with no early exit vectorises.
    if bytes.iter().fold(0, |seen, byte| seen | byte) <= 1 {
        return Ok(());
    }
    let worst = bytes.iter().max().copied().unwrap_or_default();
    let dtype = DataType::BOOL;
    Err(error!(
        Value,
        "expected each {dtype} to be 0 or 1, got a byte of {worst}: convert with `x != 0`, or use `UncheckedBool` elements"
    ))
}
