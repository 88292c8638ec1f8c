//! The Python object that a returned tensor becomes.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::ffi::c_int;

use pyo3::ffi::Py_buffer;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyTuple};

use super::capsule::Request;
use super::{Shared, buffer, table};
use crate::IntoDlpack;
use crate::python::protocol;

/// A tensor that Rust has given to Python. Any framework's `from_dlpack` takes it, as many times as
/// needed.
///
/// It has `__dlpack__`, `__dlpack_device__`, the C exchange table and the buffer protocol, and the
/// attributes `shape`, `dtype` and `device`. Its memory is freed when it and all its consumers are
/// gone.
#[cfg_attr(
    any(Py_3_14, all(Py_3_10, not(Py_LIMITED_API))),
    pyclass(frozen, immutable_type, module = "dlpack_runtime")
)]
#[cfg_attr(
    not(any(Py_3_14, all(Py_3_10, not(Py_LIMITED_API)))),
    pyclass(frozen, module = "dlpack_runtime")
)]
pub struct Tensor {
    shared: Arc<Shared>,
    /// Its one consumer is known not to write, so a legacy capsule may leave out the read-only
    /// flag.
    for_reader: bool,
}

impl Tensor {
    #[inline]
    pub(in crate::python) fn new(py: Python<'_>, shared: Arc<Shared>) -> PyResult<Bound<'_, Self>> {
        Bound::new(py, Self { shared, for_reader: false })
    }

    /// For a framework that will only read the memory, if it is read-only.
    pub(in crate::python) fn for_reader(
        py: Python<'_>,
        shared: Arc<Shared>,
    ) -> PyResult<Bound<'_, Self>> {
        Bound::new(py, Self { shared, for_reader: true })
    }

    #[inline]
    pub(in crate::python) fn shared(&self) -> &Arc<Shared> {
        &self.shared
    }
}

impl core::fmt::Debug for Tensor {
    fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
        self.shared.descriptor().debug("Tensor", f)
    }
}

/// Exports a function's result.
#[inline]
pub fn into_python(py: Python<'_>, value: impl IntoDlpack) -> PyResult<Bound<'_, Tensor>> {
    Tensor::new(py, Shared::new(py, value.into_dlpack()?)?)
}

#[pymethods]
impl Tensor {
    /// Exports the tensor as a DLPack capsule.
    #[pyo3(signature = (*, stream = None, max_version = None, dl_device = None, copy = None))]
    fn __dlpack__<'py>(
        &self,
        py: Python<'py>,
        stream: Option<&Bound<'py, PyAny>>,
        max_version: Option<(i64, i64)>,
        dl_device: Option<(i32, i32)>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        Request { stream, max_version, dl_device, copy }.answer(py, &self.shared, self.for_reader)
    }

    /// The DLPack device type and device index.
    fn __dlpack_device__(&self) -> (i32, i32) {
        protocol::device_pair(self.shared.descriptor().device())
    }

    #[classattr]
    fn __dlpack_c_exchange_api__(py: Python<'_>) -> PyResult<Bound<'_, PyCapsule>> {
        table::capsule(py)
    }

    /// The size of each axis.
    #[getter]
    fn shape<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.shared.descriptor().layout().shape())
    }

    /// The name of the element type, such as "float32".
    #[getter]
    fn dtype(&self) -> String {
        self.shared.descriptor().dtype().to_string()
    }

    /// The name of the device, such as "cpu" or "cuda:0".
    #[getter]
    fn device(&self) -> String {
        self.shared.descriptor().device().to_string()
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (shape, dtype, device) = (self.shape(py)?, self.dtype(), self.device());
        let read_only = if self.shared.descriptor().is_read_only() { "True" } else { "False" };
        Ok(format!("Tensor(shape={shape}, dtype={dtype}, device={device}, read_only={read_only})"))
    }

    unsafe fn __getbuffer__(
        slf: Bound<'_, Self>,
        view: *mut Py_buffer,
        flags: c_int,
    ) -> PyResult<()> {
        // SAFETY: Python passes null, or a view for us to fill.
        unsafe { buffer::fill(slf, view, flags) }
    }

    unsafe fn __releasebuffer__(&self, view: *mut Py_buffer) {
        // SAFETY: Python passes each view that `fill` filled, once.
        unsafe { buffer::release(view) }
    }
}
