//! The quick way from a result to a NumPy array: its `base` is an object that only owns the memory.
//!
//! A [`Tensor`](super::Tensor) there would cost another allocation, so that it can be exported again.

use core::ffi::c_int;
use core::mem::ManuallyDrop;
use core::sync::atomic::{AtomicPtr, Ordering};

use pyo3::ffi::{self, Py_buffer};
use pyo3::prelude::*;

use crate::python::{format, lifecycle, numpy};
use crate::tensor::{Lender, Owner};
use crate::{Device, ManagedTensor};

/// The memory of an array that Rust has returned.
#[pyclass(frozen, module = "dlpack_runtime")]
#[cfg_attr(any(Py_3_14, all(Py_3_10, not(Py_LIMITED_API))), pyo3(immutable_type))]
struct Memory {
    owner: Owner,
    /// It never changes, and is atomic only to be `Sync`.
    start: AtomicPtr<u8>,
    bytes: isize,
}

#[pymethods]
impl Memory {
    /// NumPy asks for this before it lets a caller make the array writable again.
    unsafe fn __getbuffer__(
        slf: Bound<'_, Self>,
        view: *mut Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        let (start, bytes) = (slf.get().start.load(Ordering::Relaxed).cast(), slf.get().bytes);
        // SAFETY: Python passes null, or a view to fill. These bytes are writable and on the host, and
        // the view's reference to `slf` keeps them alive.
        match unsafe { ffi::PyBuffer_FillInfo(view, slf.as_ptr(), start, bytes, 0, flags) } {
            0 => Ok(()),
            _ => Err(PyErr::fetch(slf.py())),
        }
    }
}

impl Drop for Memory {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: a `Memory` goes straight into a Python object. So it is dropped where that fails, or
        // by the object's deallocation, and PyO3 has the thread attached for both.
        lifecycle::drop_here(unsafe { Python::assume_attached() }, || self.owner = Owner::NONE);
    }
}

/// A tensor that NumPy can take as it is, and that has no claim to end or to take. Its owner is this
/// crate's, and so bounds the recursion of its own drop.
pub(in crate::python) struct Usual {
    api: &'static numpy::Api,
    letter: u8,
}

impl Usual {
    /// Gives `None` until NumPy's ABI has been loaded.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::python) fn of(py: Python<'_>, tensor: &ManagedTensor) -> Option<Self> {
        let descriptor = tensor.descriptor();
        let is_usual = numpy::IS_WIDE
            && descriptor.device() == Device::CPU
            && !descriptor.is_read_only()
            && descriptor.layout().is_row_major()
            && descriptor.layout().count() != 0
            && !tensor.owner().is_claimed()
            && tensor.owner().foreign_deleter().is_none();
        let letter = format::letter_of(descriptor.dtype()).filter(|_| is_usual)?;
        Some(Self { api: numpy::Api::loaded(py)?, letter })
    }

    /// # Safety
    ///
    /// `self` was made from this tensor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(in crate::python) unsafe fn into_ndarray(
        self,
        py: Python<'_>,
        tensor: ManagedTensor,
    ) -> PyResult<Bound<'_, PyAny>> {
        let (descriptor, owner) = tensor.into_parts();
        // Nothing may take the descriptor's address, or it could not stay in registers. So NumPy reads
        // a copy of its axes, and a panic leaks those that it has allocated.
        let descriptor = ManuallyDrop::new(descriptor);
        let (first, bytes) = (descriptor.first().base, descriptor.span_bytes() as isize);
        let axes = descriptor.layout().snapshot();
        let array = Bound::new(py, Memory { owner, start: first.into(), bytes }).and_then(|base| {
            lifecycle::catch_up(py)?;
            // SAFETY: `base` owns the memory, which `of` found to be usual, with this letter.
            unsafe { self.api.wrap_usual(first, axes.parts().0, self.letter, base.into_any()) }
        });
        drop(ManuallyDrop::into_inner(descriptor));
        array
    }
}
