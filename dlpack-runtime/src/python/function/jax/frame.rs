//! Reading what XLA passes to a handler.

use core::ffi::{c_int, c_void};
use core::{slice, str};
use std::sync::LazyLock;

use alloc::vec::Vec;

use super::abi::*;
use crate::error::{Error, error};
use crate::value::DataType;

/// One call's buffers and attributes, which last for `'a`.
///
/// They are read where XLA has put them. JAX has filled the caches with its own code by then, so each
/// line of this that runs is dear.
pub(super) struct Frame<'a> {
    /// Each points to an `XLA_FFI_Buffer`.
    operands: &'a [*const c_void],
    results: &'a [*const c_void],
    attributes: &'a XLA_FFI_Attrs,
}

// SAFETY: `&self` reads only XLA's description of the call, which does not change meanwhile.
unsafe impl Sync for Frame<'_> {}

/// Dense memory on the CPU.
#[derive(Clone, Copy)]
pub(super) struct Buffer<'a> {
    pub(super) data: *mut c_void,
    /// `None` unless it is one of [`DTYPES`].
    pub(super) dtype: Option<DataType>,
    pub(super) shape: &'a [i64],
}

impl<'a> Frame<'a> {
    /// # Safety
    ///
    /// XLA made `frame`. The lists, buffer headers and attributes that it points to last for `'a`, and do
    /// not change.
    #[inline]
    pub(super) unsafe fn read(frame: &'a XLA_FFI_CallFrame) -> Result<Self, Error> {
        let XLA_FFI_CallFrame { args, rets, attrs: attributes, .. } = frame;
        // SAFETY: XLA gives a type and a value for each argument.
        let operands = unsafe { buffers(args.size, args.types, args.args, XLA_FFI_ArgType_BUFFER) };
        // SAFETY: likewise for each result.
        let results = unsafe { buffers(rets.size, rets.types, rets.rets, XLA_FFI_RetType_BUFFER) };
        match (operands, results) {
            (Some(operands), Some(results)) => Ok(Self { operands, results, attributes }),
            _ => Err(foreign(format_args!("only buffers as operands and results"))),
        }
    }

    /// The operands, and the results.
    #[inline]
    pub(super) fn buffers(&self) -> [impl ExactSizeIterator<Item = Buffer<'a>>; 2] {
        let read = |value: &*const c_void| {
            // SAFETY: `Frame::read` found that it is a buffer, and was promised that it lasts.
            let raw = unsafe { &*value.cast::<XLA_FFI_Buffer>() };
            let dtype =
                dtypes().iter().find(|(code, _)| *code == raw.dtype).map(|&(_, dtype)| dtype);
            // SAFETY: a buffer has a size for each axis.
            Buffer { data: raw.data, dtype, shape: unsafe { list(raw.dims, raw.rank) } }
        };
        [self.operands.iter().map(read), self.results.iter().map(read)]
    }

    /// The string attribute whose name is `prefix` and then `name`.
    #[inline]
    pub(super) fn bytes(&self, prefix: &str, name: &str) -> Result<&'a [u8], Error> {
        let &XLA_FFI_Attrs { size, types, names, attrs, .. } = self.attributes;
        // SAFETY: XLA gives a type for each attribute.
        let types = unsafe { list(types, size) };
        // SAFETY: likewise a name.
        let names = unsafe { list(names, size) };
        // SAFETY: likewise a value.
        let values = unsafe { list(attrs, size) };
        for ((&kind, &key), &value) in types.iter().zip(names).zip(values) {
            // SAFETY: a name is a span of bytes.
            let rest = unsafe { bytes(key) }.strip_prefix(prefix.as_bytes());
            if kind == XLA_FFI_AttrType_STRING && rest == Some(name.as_bytes()) {
                // SAFETY: so is the value of a string.
                return Ok(unsafe { bytes(value.cast()) });
            }
        }
        Err(no_string(prefix, name))
    }

    /// Likewise, as text.
    pub(super) fn text(&self, prefix: &str, name: &str) -> Result<&'a str, Error> {
        str::from_utf8(self.bytes(prefix, name)?).map_err(|_| no_string(prefix, name))
    }
}

#[cold]
fn no_string(prefix: &str, name: &str) -> Error {
    foreign(format_args!("a string as the attribute `{prefix}{name}`"))
}

/// Refuses a call that tracing this build of the function would not have made.
#[cold]
pub(super) fn foreign(expected: core::fmt::Arguments<'_>) -> Error {
    let expected = alloc::format!("{expected}");
    error!(
        Malformed,
        "expected {expected}: call the function itself and not its XLA target, or export the program again with this version of it"
    )
}

/// The dtypes that cross, with XLA's codes.
#[inline]
pub(super) fn dtypes() -> &'static [(c_int, DataType)] {
    static PARSED: LazyLock<Vec<(c_int, DataType)>> = LazyLock::new(|| {
        DTYPES.iter().filter_map(|&(code, name)| Some((code, name.parse().ok()?))).collect()
    });
    &PARSED
}

/// The `values`, if each has the type `buffer`.
///
/// # Safety
///
/// For `'a`, `types` and `values` have `size` entries that do not change.
#[inline]
unsafe fn buffers<'a>(
    size: i64,
    types: *const c_int,
    values: *const *const c_void,
    buffer: c_int,
) -> Option<&'a [*const c_void]> {
    // SAFETY: the caller vouches for the length.
    let are_buffers = unsafe { list(types, size) }.iter().all(|&kind| kind == buffer);
    // SAFETY: likewise.
    are_buffers.then_some(unsafe { list(values, size) })
}

/// # Safety
///
/// `span`, and the bytes that it describes, last unchanged for `'a`.
#[inline]
unsafe fn bytes<'a>(span: *const XLA_FFI_ByteSpan) -> &'a [u8] {
    // SAFETY: the caller vouches for the span.
    let span = unsafe { &*span };
    // SAFETY: and for its bytes.
    unsafe { list(span.ptr.cast(), span.len) }
}

/// An empty list may be null.
///
/// # Safety
///
/// `first` points to `len` values that do not change for `'a`.
unsafe fn list<'a, T>(first: *const T, len: impl TryInto<usize>) -> &'a [T] {
    match len.try_into() {
        // SAFETY: the caller vouches for the values, and there is at least one.
        Ok(len @ 1..) => unsafe { slice::from_raw_parts(first, len) },
        _ => &[],
    }
}
