//! Making an array: a new one, or one over a tensor's memory.

use core::ffi::c_int;
use core::ptr::{self, NonNull};

use pyo3::prelude::*;

use super::{Api, IS_WIDE, WRITEABLE};
use crate::python::format;
use crate::tensor::Descriptor;
use crate::value::{ShortList, too_large};

impl Api {
    /// A new row-major array whose elements are not set, and whose dtype is that of a letter.
    ///
    /// NumPy's `zeros` releases the GIL. A daemon thread that took it back there at exit would be ended
    /// by unwinding through Rust, which aborts.
    #[cfg(feature = "function")]
    #[inline]
    pub(in crate::python) fn empty<'py>(
        &self,
        py: Python<'py>,
        letter: u8,
        shape: &[i64],
    ) -> PyResult<Bound<'py, PyAny>> {
        let shape = as_sizes(shape).ok_or_else(too_large)?;
        // SAFETY: there are no strides and no data.
        unsafe { self.new_array(py, ptr::null_mut(), shape, ptr::null(), 0, letter) }
    }

    /// An array over the memory of a tensor.
    ///
    /// # Safety
    ///
    /// `base` keeps that memory alive, the host may read it, and `letter` names a number as wide as one
    /// of its elements.
    pub(in crate::python) unsafe fn wrap<'py>(
        &self,
        descriptor: &Descriptor,
        letter: u8,
        base: Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let layout = descriptor.layout();
        let mut axes = ShortList::<isize, 16>::default();
        (0..2 * layout.rank()).for_each(|_| axes.push(0));
        let (shape, strides) = axes.split_at_mut(layout.rank());
        format::byte_axes(descriptor, shape, strides)?;
        // Given null, NumPy would allocate. An empty array reads nothing, so any aligned address
        // serves.
        let data =
            NonNull::new(descriptor.first().base).unwrap_or(NonNull::<u128>::dangling().cast());
        let flags = if descriptor.is_read_only() { 0 } else { WRITEABLE };
        // SAFETY: the caller's promise is the same, and these describe the tensor.
        unsafe { self.new_view(data.as_ptr(), shape, strides.as_ptr(), flags, letter, base) }
    }

    /// The quick way to what [`wrap`](Self::wrap) gives, for a tensor that is writable, row-major and not
    /// empty.
    ///
    /// # Safety
    ///
    /// As there, for the tensor that has this `data` and `shape`.
    pub(in crate::python) unsafe fn wrap_usual<'py>(
        &self,
        data: *mut u8,
        shape: &[i64],
        letter: u8,
        base: Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let sizes = as_sizes(shape).ok_or_else(too_large)?;
        // SAFETY: the caller's promise is the same. Given no strides, NumPy takes the row-major ones.
        unsafe { self.new_view(data, sizes, ptr::null(), WRITEABLE, letter, base) }
    }

    /// # Safety
    ///
    /// The arguments describe memory that `base` keeps alive and the host may read, and write if the
    /// `flags` say so. `strides` is null, or has one in bytes for each size.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn new_view<'py>(
        &self,
        data: *mut u8,
        shape: &[isize],
        strides: *const isize,
        flags: c_int,
        letter: u8,
        base: Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let py = base.py();
        // SAFETY: the caller vouches for the memory, and the array gets its `base` before anyone sees it.
        let array = unsafe { self.new_array(py, data, shape, strides, flags, letter) }?;
        // SAFETY: the array is new. It takes the reference to the base even on failure.
        match unsafe { (self.set_base_object)(array.as_ptr(), base.into_ptr()) } {
            0 => Ok(array),
            _ => Err(PyErr::fetch(py)),
        }
    }

    /// Given no `data`, NumPy allocates.
    ///
    /// # Safety
    ///
    /// `data` and `strides` are both null. Or else the arguments are as for [`new_view`](Self::new_view),
    /// and the memory outlives the array.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn new_array<'py>(
        &self,
        py: Python<'py>,
        data: *mut u8,
        shape: &[isize],
        strides: *const isize,
        flags: c_int,
        letter: u8,
    ) -> PyResult<Bound<'py, PyAny>> {
        let rank = c_int::try_from(shape.len()).map_err(|_| too_large())?;
        // SAFETY: the thread is attached, and this function takes a letter as well as a type number.
        let dtype = unsafe { (self.descr_from_type)(letter.into()) };
        // SAFETY: that gave a new reference, or null with an exception set.
        let dtype = unsafe { Bound::from_owned_ptr_or_err(py, dtype) }?.into_ptr();
        let (class, sizes, parent) =
            (self.ndarray.as_ptr().cast(), shape.as_ptr(), ptr::null_mut());
        // SAFETY: the thread is attached, NumPy checks the `rank` sizes, and the caller vouches for any
        // memory. The reference to `dtype` is ours to give.
        let array = unsafe {
            (self.new_from_descr)(class, dtype, rank, sizes, strides, data.cast(), flags, parent)
        };
        // SAFETY: that gave a new reference, or null with an exception set.
        unsafe { Bound::from_owned_ptr_or_err(py, array) }
    }
}

/// A shape as NumPy's own, where that needs no conversion.
#[inline]
fn as_sizes(shape: &[i64]) -> Option<&[isize]> {
    bytemuck::try_cast_slice(shape).ok().filter(|_| IS_WIDE)
}
