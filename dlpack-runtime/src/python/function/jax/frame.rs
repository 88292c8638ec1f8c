//! Reading what XLA passes to a handler.

use core::ffi::{c_int, c_void};
use core::{slice, str};
use std::sync::LazyLock;

use alloc::vec::Vec;

use super::abi::*;
use crate::error::{Error, error};
use crate::value::{DataType, ShortList};

/// One call's buffers and attributes, which last for `'a`.
pub(super) struct Frame<'a> {
    pub(super) operands: Buffers<'a>,
    pub(super) results: Buffers<'a>,
    /// The name and the value of each attribute that is a string.
    attributes: ShortList<(&'a [u8], &'a [u8]), 4>,
}

/// None of them is `None`.
type Buffers<'a> = ShortList<Option<Buffer<'a>>, 4>;

/// Dense memory on the CPU.
#[derive(Clone, Copy)]
pub(super) struct Buffer<'a> {
    pub(super) data: *mut c_void,
    /// `None` unless it is one of [`DTYPES`].
    pub(super) dtype: Option<DataType>,
    pub(super) shape: &'a [i64],
}

// SAFETY: `&self` gives only the address of the memory.
unsafe impl Sync for Buffer<'_> {}

impl<'a> Frame<'a> {
    /// # Safety
    ///
    /// XLA made `frame`, and all that it points to lasts for `'a`.
    #[inline]
    pub(super) unsafe fn read(frame: &'a XLA_FFI_CallFrame) -> Result<Self, Error> {
        let XLA_FFI_CallFrame { args, rets, attrs, .. } = frame;
        // SAFETY: XLA gives a type and a value for each argument.
        let operands =
            unsafe { buffers(args.size, args.types, args.args, XLA_FFI_ArgType_BUFFER) }?;
        // SAFETY: likewise for each result.
        let results = unsafe { buffers(rets.size, rets.types, rets.rets, XLA_FFI_RetType_BUFFER) }?;
        // SAFETY: XLA gives a type for each attribute.
        let types = unsafe { list(attrs.types, attrs.size) };
        // SAFETY: likewise a name.
        let names = unsafe { list(attrs.names, attrs.size) };
        // SAFETY: likewise a value.
        let values = unsafe { list(attrs.attrs, attrs.size) };
        let mut attributes = ShortList::default();
        for ((&kind, &name), &value) in types.iter().zip(names).zip(values) {
            if kind == XLA_FFI_AttrType_STRING {
                // SAFETY: a name is a span of bytes, and so is the value of a string.
                attributes.push([name, value.cast()].map(|span| unsafe { bytes(span) }).into());
            }
        }
        Ok(Self { operands, results, attributes })
    }

    /// The string attribute whose name is `prefix` and then `name`.
    pub(super) fn text(&self, prefix: &str, name: &str) -> Result<&'a str, Error> {
        let is_it = |key: &[u8]| key.iter().copied().eq(prefix.bytes().chain(name.bytes()));
        let value = self.attributes.iter().find(|(key, _)| is_it(key));
        value
            .and_then(|(_, value)| str::from_utf8(value).ok())
            .ok_or_else(|| foreign(format_args!("a string as the attribute `{prefix}{name}`")))
    }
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
pub(super) fn dtypes() -> &'static [(c_int, DataType)] {
    static PARSED: LazyLock<Vec<(c_int, DataType)>> = LazyLock::new(|| {
        DTYPES.iter().filter_map(|&(code, name)| Some((code, name.parse().ok()?))).collect()
    });
    &PARSED
}

/// # Safety
///
/// For `'a`, `types` and `values` have `size` entries, and a value whose type is `buffer` is one.
#[inline]
unsafe fn buffers<'a>(
    size: i64,
    types: *const c_int,
    values: *const *const c_void,
    buffer: c_int,
) -> Result<Buffers<'a>, Error> {
    // SAFETY: the caller vouches for the length.
    if unsafe { list(types, size) }.iter().any(|&kind| kind != buffer) {
        return Err(foreign(format_args!("only buffers as operands and results")));
    }
    let read = |value: &*const c_void| {
        // SAFETY: its type says that it is a buffer.
        let raw = unsafe { &*value.cast::<XLA_FFI_Buffer>() };
        let dtype = dtypes().iter().find(|(code, _)| *code == raw.dtype).map(|&(_, dtype)| dtype);
        // SAFETY: a buffer has a size for each axis.
        Buffer { data: raw.data, dtype, shape: unsafe { list(raw.dims, raw.rank) } }
    };
    let mut buffers = Buffers::default();
    // SAFETY: the caller vouches for the length.
    unsafe { list(values, size) }.iter().for_each(|value| buffers.push(Some(read(value))));
    Ok(buffers)
}

/// # Safety
///
/// `span`, and the bytes that it describes, last for `'a`.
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
