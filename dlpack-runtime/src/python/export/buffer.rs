//! The buffer protocol of a `Tensor` in host memory.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;
use core::ffi::c_int;
use core::ptr::{self, NonNull};

use pyo3::ffi::{self, Py_buffer};
use pyo3::prelude::*;

use super::{Tensor, array};
use crate::python::errors::refusal;
use crate::python::format;

/// What a view points to, besides the elements.
struct Details {
    shape: Vec<isize>,
    strides: Vec<isize>,
    format: [u8; 3],
}

/// # Safety
///
/// `view` is null or writable.
pub(super) unsafe fn fill(
    tensor: Bound<'_, Tensor>,
    view: *mut Py_buffer,
    flags: c_int,
) -> PyResult<()> {
    let view = NonNull::new(view).ok_or_else(|| refusal!("expected a view to fill, got null"))?;
    // SAFETY: the caller vouches for `view`. A refusal must leave its `obj` null.
    unsafe { view.write(Py_buffer::new()) };

    let descriptor = tensor.get().shared().descriptor();
    let (layout, dtype) = (descriptor.layout(), descriptor.dtype());
    let asks = |request| flags & request == request;
    if !descriptor.is_on_host() {
        return Err(refusal!("{}", array::not_on_host(descriptor.device())));
    }
    let format = format::format_of(dtype).ok_or_else(|| {
        refusal!(
            "expected a dtype that the buffer protocol can name, got {dtype}: use `from_dlpack`"
        )
    })?;
    if asks(ffi::PyBUF_WRITABLE) && descriptor.is_read_only() {
        return Err(refusal!(
            "expected a request for a read-only buffer, because this tensor is read-only: write to a copy"
        ));
    }
    let (row_major, column_major) =
        (layout.is_row_major(), layout.count() == 0 || layout.is_column_major(layout.rank()));
    if (!row_major && (asks(ffi::PyBUF_C_CONTIGUOUS) || !asks(ffi::PyBUF_STRIDES)))
        || (!column_major && asks(ffi::PyBUF_F_CONTIGUOUS))
        || (!row_major && !column_major && asks(ffi::PyBUF_ANY_CONTIGUOUS))
    {
        return Err(descriptor
            .layout_error(
                "a layout as contiguous as the consumer asks",
                "pass it a contiguous copy",
            )
            .into());
    }

    tensor.get().shared().synchronize_if_able(tensor.py())?;

    let mut filled = Py_buffer::new();
    filled.buf = NonNull::new(descriptor.first().base)
        .unwrap_or(NonNull::<u128>::dangling().cast())
        .as_ptr()
        .cast();
    filled.len = descriptor.copy_bytes()? as isize;
    filled.itemsize = isize::from(dtype.bits() / 8);
    filled.readonly = descriptor.is_read_only().into();
    filled.ndim = if asks(ffi::PyBUF_ND) { layout.rank() as c_int } else { 1 };

    let mut details =
        Details { shape: vec![0; layout.rank()], strides: vec![0; layout.rank()], format };
    format::byte_axes(descriptor, &mut details.shape, &mut details.strides)?;
    let internal = Box::into_raw(Box::new(details));
    // SAFETY: the box is new, and nothing else points to it.
    let details = unsafe { &mut *internal };
    let list = |request, list: &mut Vec<isize>| {
        if asks(request) && !list.is_empty() { list.as_mut_ptr() } else { ptr::null_mut() }
    };
    filled.shape = list(ffi::PyBUF_ND, &mut details.shape);
    filled.strides = list(ffi::PyBUF_STRIDES, &mut details.strides);
    filled.format =
        if asks(ffi::PyBUF_FORMAT) { details.format.as_mut_ptr().cast() } else { ptr::null_mut() };
    filled.internal = internal.cast();
    filled.obj = tensor.into_ptr();
    // SAFETY: the caller vouches for `view`.
    unsafe { view.write(filled) };
    Ok(())
}

/// # Safety
///
/// [`fill`] filled `view`, which is released once.
pub(super) unsafe fn release(view: *mut Py_buffer) {
    // SAFETY: the caller vouches for `view`.
    let details = unsafe { (*view).internal }.cast::<Details>();
    // SAFETY: `fill` boxed it, and consumers leave `internal` alone.
    drop(unsafe { Box::from_raw(details) });
}
