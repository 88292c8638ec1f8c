//! The checks that stand between a descriptor and a typed pointer into its memory.

use core::ptr::NonNull;

use super::Descriptor;
use crate::error::{Error, Remedy, error, out_of_line};
use crate::ffi;
use crate::value::{DataType, Element, ElementType};

const ON_THE_CPU: Remedy<'_> =
    Remedy::new("move the tensor to the CPU").if_written(Remedy::new("allocate it on the CPU"));

const ALIGNED: Remedy<'_> = Remedy::new("copy the tensor")
    .if_written(Remedy::new("allocate an array of its own"))
    .or_copy_into_a_buffer();

const ZERO_OR_ONE: Remedy<'_> = Remedy::new("convert with `x != 0`")
    .if_written(Remedy::new("fill it with zeros first"))
    .or_in_rust("use `UncheckedBool` elements");

const ADD_COPY: Remedy<'_> = Remedy::CONTIGUOUS.or_copy_into_a_buffer();

impl Descriptor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_host(&self) -> Result<(), Error> {
        let device = self.device();
        if self.is_on_host() {
            Ok(())
        } else if device.is_managed() {
            Err(error!(
                Device,
                remedy = ON_THE_CPU
                    .or_in_rust("call `ManagedTensor::synchronize` first, or use `DeviceBuffer`"),
                "expected host memory, got {device}, which a device may be using"
            ))
        } else {
            Err(error!(
                Device,
                remedy = ON_THE_CPU.or_in_rust("use `DeviceBuffer`"),
                "expected host memory, got {device}"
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
                remedy = Remedy::new("pack it first").if_written(Remedy::new("allocate it packed")),
                "expected packed elements, got {got} padded to whole bytes"
            ))
        } else if expected == got || (as_bytes && item.is_byte()) {
            Ok(())
        } else {
            Err(out_of_line(move || {
                error!(DataType, "expected {expected}, got {got}").with_dtype_remedy(expected)
            }))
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
            remedy = ALIGNED,
            "expected {dtype} aligned to {align} bytes, got the address {start:p}"
        ))
    }

    /// Checks that Rust may write to the elements. The caller must still upgrade the claim.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn check_writable(&self) -> Result<(), Error> {
        if self.read_only && self.legacy {
            Err(error!(
                ReadOnly,
                remedy = Remedy::new("allocate a writable array, as with `numpy.zeros`")
                    .or_in_rust("see `ManagedTensor::assume_writable`"),
                "expected a writable tensor, got a legacy one, which cannot say that it is"
            ))
        } else if self.read_only {
            Err(error!(
                ReadOnly,
                "expected a writable tensor, got a read-only one: allocate a writable array"
            ))
        } else if self.layout().may_overlap() {
            Err(self.layout_error(
                "elements that do not overlap, on axes that do not interleave",
                "allocate a contiguous array",
            ))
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
                remedy = Remedy::new("allocate it as uint8")
                    .or_in_rust("use `bool` elements, or read-only storage"),
                "expected to write to a bool tensor as `bool`, not as bytes"
            ));
        }
        self.check_writable()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn layout_error<'r>(&self, expected: &str, remedy: impl Into<Remedy<'r>>) -> Error {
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
                ADD_COPY,
            ));
        }
        if self.span_bytes() % item.size != 0 {
            return Err(self.layout_error("a span of whole elements", ADD_COPY));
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
                Remedy::new("allocate a contiguous array").or_in_rust("take an ndarray view"),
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
        remedy = ZERO_OR_ONE,
        "expected each {dtype} to be 0 or 1, got a byte of {worst}"
    ))
}
