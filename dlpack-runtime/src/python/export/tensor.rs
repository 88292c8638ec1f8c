//! The Python object that a returned tensor becomes.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::sync::Arc;
use core::ffi::c_int;

use pyo3::exceptions::{PyAttributeError, PyTypeError};
use pyo3::ffi::Py_buffer;
use pyo3::prelude::*;
use pyo3::types::{PyCapsule, PyComplex, PyFloat, PyInt, PyIterator, PyTuple};

use super::capsule::Request;
use super::{Shared, array, buffer, table};
use crate::IntoDlpack;
use crate::python::protocol;

/// A tensor that Rust has given to Python. Any framework's `from_dlpack` takes it, as many times as
/// needed.
///
/// It has `__dlpack__`, `__dlpack_device__`, the C exchange table and the buffer protocol, and
/// attributes such as `shape`, `dtype` and `device`. Indexing, iteration, `tolist` and pickling are
/// those of `numpy()`, an array over the same memory. That memory is freed when the tensor and all
/// its consumers are gone.
// It must be a `sequence`: pandas takes anything else that has `__float__` for a scalar.
#[pyclass(frozen, sequence, module = "dlpack_runtime")]
#[cfg_attr(any(Py_3_14, all(Py_3_10, not(Py_LIMITED_API))), pyo3(immutable_type))]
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

    /// The number of axes.
    #[getter]
    fn ndim(&self) -> usize {
        self.shared.descriptor().layout().rank()
    }

    /// The number of elements.
    #[getter]
    fn size(&self) -> usize {
        self.shared.descriptor().layout().count()
    }

    /// The step along each axis in bytes, as NumPy counts it.
    #[getter]
    fn strides<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let descriptor = self.shared.descriptor();
        let bytes = descriptor.element_bytes().ok_or_else(|| {
            let dtype = descriptor.dtype();
            PyAttributeError::new_err(format!("packed {dtype} has no `strides` in bytes"))
        })?;
        let strides = descriptor.layout().strides().iter();
        PyTuple::new(py, strides.map(|&stride| i128::from(stride) * bytes as i128))
    }

    /// The bytes that the elements take, without any gaps between them.
    #[getter]
    fn nbytes(&self) -> u128 {
        let descriptor = self.shared.descriptor();
        let bits = descriptor.element_bytes().map_or(descriptor.dtype().element_bits(), |n| 8 * n);
        (self.size() as u128 * bits as u128).div_ceil(8)
    }

    /// Whether writing to the memory is forbidden.
    #[getter]
    fn read_only(&self) -> bool {
        self.shared.descriptor().is_read_only()
    }

    fn __len__(&self) -> PyResult<usize> {
        let first = self.shared.descriptor().layout().shape().first().ok_or_else(|| {
            PyTypeError::new_err("a tensor with no axes has no `len()`: its `size` is 1")
        })?;
        Ok(usize::try_from(*first)?)
    }

    /// A NumPy array over the same memory, read-only if the tensor is.
    fn numpy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        array::share(slf)
    }

    /// The same as `numpy()`. Matplotlib looks for it, and without it would take rows for columns.
    fn to_numpy<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        array::share(slf)
    }

    /// The elements as nested lists of Python numbers.
    fn tolist<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        array::share(slf)?.call_method0("tolist")
    }

    /// A copy of the elements in row-major order. Pillow needs it for any other order.
    fn tobytes<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        array::share(slf)?.call_method0("tobytes")
    }

    #[pyo3(signature = (dtype = None, copy = None))]
    fn __array__<'py>(
        slf: &Bound<'py, Self>,
        dtype: Option<&Bound<'py, PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        array::convert(slf, dtype, copy)
    }

    #[getter]
    fn __array_interface__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        array::interface(slf)
    }

    // JAX asks this before it looks at `dtype`, where it would refuse a `str`. A JAX array would be
    // narrowed to 32 bits before `jnp.asarray(t, dtype)` converts it, so the answer is NumPy's.
    fn __jax_array__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        array::share(slf)
    }

    fn __getitem__<'py>(
        slf: &Bound<'py, Self>,
        index: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, PyAny>> {
        array::share(slf)?.get_item(index)
    }

    fn __setitem__(
        slf: &Bound<'_, Self>,
        index: &Bound<'_, PyAny>,
        value: &Bound<'_, PyAny>,
    ) -> PyResult<()> {
        array::share(slf)?.set_item(index, value)
    }

    fn __iter__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyIterator>> {
        array::share(slf)?.try_iter()
    }

    fn __contains__(slf: &Bound<'_, Self>, value: &Bound<'_, PyAny>) -> PyResult<bool> {
        array::share(slf)?.contains(value)
    }

    fn __bool__(slf: &Bound<'_, Self>) -> PyResult<bool> {
        array::truth(slf)
    }

    // There is no `__index__`: `bytes(t)` would take it for a length.
    fn __int__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().get_type::<PyInt>().call1((array::item(slf)?,))
    }

    fn __float__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().get_type::<PyFloat>().call1((array::item(slf)?,))
    }

    fn __complex__<'py>(slf: &Bound<'py, Self>) -> PyResult<Bound<'py, PyAny>> {
        slf.py().get_type::<PyComplex>().call1((array::item(slf)?,))
    }

    /// Pickles and copies as a NumPy array, which a process without this module can load.
    fn __reduce_ex__<'py>(slf: &Bound<'py, Self>, protocol: i32) -> PyResult<Bound<'py, PyAny>> {
        array::share(slf)?.call_method1("__reduce_ex__", (protocol,))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (shape, dtype, device) = (self.shape(py)?, self.dtype(), self.device());
        let read_only = if self.read_only() { "True" } else { "False" };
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
