//! Importing through the buffer protocol.

use alloc::boxed::Box;
use core::ffi::CStr;
use core::ptr::NonNull;

use pyo3::ffi;
use pyo3::prelude::*;

use super::masked::refuse_masked_exporter;
use super::owner::Resource;
use super::packed::adopt_or_copy;
use crate::ManagedTensor;
use crate::python::errors::{dtype_refusal, refusal};
use crate::python::format;
use crate::signature::Signature;

/// A filled `Py_buffer`. It may point into itself, so it stays on the heap behind a raw pointer.
struct View(NonNull<ffi::Py_buffer>);

// SAFETY: after the import a view is only released, which any thread may do with the GIL held.
unsafe impl Send for View {}
// SAFETY: `&View` gives access to nothing.
unsafe impl Sync for View {}

impl Resource for View {}

impl View {
    fn of(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let view = Self(NonNull::from(Box::leak(Box::new(ffi::Py_buffer::new()))));
        // SAFETY: the thread is attached, and the view is writable. On failure its `obj` is left
        // null.
        match unsafe {
            ffi::PyObject_GetBuffer(object.as_ptr(), view.0.as_ptr(), ffi::PyBUF_RECORDS_RO)
        } {
            0 => Ok(view),
            _ => Err(PyErr::fetch(object.py())),
        }
    }
}

impl Drop for View {
    fn drop(&mut self) {
        // SAFETY: a resource is dropped with the GIL held. This does nothing if `obj` is null.
        unsafe { ffi::PyBuffer_Release(self.0.as_ptr()) };
        // SAFETY: the pointer came from a box, and the exporter is done with it.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

pub(super) fn is_offered_by(object: &Bound<'_, PyAny>) -> bool {
    // SAFETY: the object is alive, and the thread is attached.
    unsafe { ffi::PyObject_CheckBuffer(object.as_ptr()) != 0 }
}

pub(super) fn adopt_buffer(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
) -> PyResult<ManagedTensor> {
    let view = View::of(object)?;
    // SAFETY: the exporter filled the view, and does not write to it again.
    let raw = unsafe { view.0.as_ref() };
    // SAFETY: the thread is attached, and the view holds a reference to its `obj` unless that is null.
    let exporter = unsafe { Bound::from_borrowed_ptr_or_opt(object.py(), raw.obj) };
    exporter.map_or(Ok(()), refuse_masked_exporter)?;
    // SAFETY: a format is null, which means bytes, or a C string that lives as long as the view.
    let code = if raw.format.is_null() { c"B" } else { unsafe { CStr::from_ptr(raw.format) } };
    let dtype = format::parse(code.to_bytes())
        .filter(|dtype| isize::from(dtype.bits() / 8) == raw.itemsize);
    let remedy = |read| if signature.writes() { "allocate an array to write to" } else { read };
    let Some(dtype) = dtype else {
        let remedy = remedy("convert it first, as with `astype`");
        let message = alloc::format!(
            "expected a buffer of numbers in the machine's byte order, got the format {code:?}: {remedy}"
        );
        return Err(dtype_refusal(object.py(), message));
    };
    let (Ok(rank), true) = (
        usize::try_from(raw.ndim),
        raw.suboffsets.is_null() && (raw.ndim == 0 || !raw.shape.is_null()),
    ) else {
        return Err(refusal!(
            "expected a buffer with a shape and no suboffsets, got another: {}",
            remedy("pass a contiguous copy")
        ));
    };
    let mut described = format::describe(raw.buf, dtype, rank, |k| {
        // SAFETY: `k` is less than the rank, so `shape` is not null, and it has that many values.
        let size = unsafe { raw.shape.wrapping_add(k).read() };
        // SAFETY: so has `strides` unless it is null, as it is for a `ctypes` array.
        (size, (!raw.strides.is_null()).then(|| unsafe { raw.strides.wrapping_add(k).read() }))
    })?;
    // SAFETY: this is the exporter's own flag, and `adopt` takes a claim.
    unsafe { described.descriptor.set_writable(raw.readonly == 0) };
    // SAFETY: the exporter keeps the memory in place until the view is released.
    unsafe { adopt_or_copy(object, described, view, signature) }
}
