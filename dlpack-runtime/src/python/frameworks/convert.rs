//! What each framework can safely take as it is, and how it is handed over.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::ptr;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use crate::error::error;
use crate::python::errors::refusal;
use crate::python::export::{Shared, legacy_capsule};
use crate::python::once::remember;
use crate::python::protocol::within;
use crate::python::route::{Kind, Route};
use crate::python::{Tensor, format, ml_dtypes, numpy};
use crate::tensor::Descriptor;
use crate::{DataType, Device, ffi};

/// What JAX and TensorFlow need. Below it JAX copies, and TensorFlow aborts.
const XLA_ALIGNMENT: usize = 64;

pub(super) fn numpy(py: Python<'_>, shared: Arc<Shared>) -> PyResult<Bound<'_, PyAny>> {
    let shared = if shared.descriptor().is_on_host() { shared } else { shared.on_cpu(py)? };
    let letter = format::letter_of(shared.descriptor().dtype());
    let tensor = Tensor::new(py, shared)?;
    let Some(letter) = letter else { return ml_dtypes::wrap(tensor) };
    let Some(api) = numpy::Api::get(py)? else { return from_dlpack("numpy", tensor.as_any()) };
    // SAFETY: the tensor owns the memory and is on the host by now, and this is its dtype's letter.
    unsafe { api.wrap(tensor.get().shared().descriptor(), letter, tensor.clone().into_any()) }
}

/// PyTorch ignores the read-only flag, and some versions abort on negative strides.
pub(super) fn torch(py: Python<'_>, shared: Arc<Shared>) -> PyResult<Bound<'_, PyAny>> {
    let tensor = shared.descriptor();
    static ROUTE: PyOnceLock<Route> = PyOnceLock::new();
    let route = remember(py, &ROUTE, || {
        let class = py.import("torch")?.getattr("Tensor")?.cast_into()?;
        Kind::of_type(class).map(|kind| kind.route)
    })?;

    // Its kernels align a complex number to its whole size.
    let alignment = tensor.element_bytes().filter(|bytes| bytes.is_power_of_two()).unwrap_or(1);
    // Read-only data on a device is shared for now, and copied by PyTorch below.
    let is_safe = tensor.layout().below() == 0
        && is_aligned(tensor, alignment)
        && !(tensor.is_read_only() && tensor.is_on_host());
    let mut shared =
        share_or_copy(py, shared, is_safe, "PyTorch", "aligned memory with no negative strides")?;
    // It refuses the codes of pinned and managed memory, and asks the driver whether memory is pinned.
    if shared.descriptor().device() != Device::CPU && shared.descriptor().is_on_host() {
        shared = shared.on_cpu(py)?;
    }

    if shared.descriptor().dtype() == DataType::F4_E2M1FN {
        shared = shared.in_pairs()?;
    }

    let descriptor = shared.descriptor();
    // The table leaks a tensor that it refuses, so it gets only dtypes that PyTorch is sure to
    // have.
    let is_plain = descriptor.device() == Device::CPU
        && (descriptor.dtype() == DataType::BF16
            || format::letter_of(descriptor.dtype()).is_some());
    if let (Route::Table(exchange), true) = (route, is_plain) {
        if let Some(to_python) = exchange.to_python {
            let mut object = ptr::null_mut();
            // SAFETY: the thread is attached, and the header is ours to give.
            unsafe { to_python(Box::into_raw(shared.lend()), &mut object) };
            // SAFETY: that gave a new reference, or left null with an exception set.
            return unsafe { Bound::from_owned_ptr_or_err(py, object.cast()) };
        }
    }

    let read_only = descriptor.is_read_only();
    let array = from_dlpack("torch", Tensor::for_reader(py, shared)?.as_any())?;
    if !read_only {
        return Ok(array);
    }
    let copy = array.call_method0("clone")?;
    // The memory's owner knows nothing of this stream, so the copy must be done before the owner is
    // dropped.
    if array.getattr("is_cuda")?.extract()? {
        let stream =
            py.import("torch.cuda")?.call_method1("current_stream", (array.getattr("device")?,))?;
        stream.call_method0("synchronize")?;
    }
    Ok(copy)
}

/// On the CPU, JAX never writes to memory that it borrowed, so read-only data is shared. On a GPU it
/// may reuse the memory of an argument that is donated. Host data goes to the CPU device `cpu`.
pub(super) fn jax(py: Python<'_>, shared: Arc<Shared>, cpu: i32) -> PyResult<Bound<'_, PyAny>> {
    let tensor = shared.descriptor();
    let dtype = tensor.dtype();
    if !jax_keeps(py, dtype)? {
        return Err(error!(DataType, "expected a dtype that JAX keeps, got {dtype}, which it would narrow: set `jax_enable_x64`, or return a 32-bit type").into());
    }
    let layout = tensor.layout();
    let is_dense = layout.below() == 0 && !layout.has_gaps() && !layout.may_overlap();
    let is_placed = !tensor.device().is_host()
        || (tensor.device().kind() == ffi::kDLCPU && is_aligned(tensor, XLA_ALIGNMENT));
    let shared = share_or_copy(
        py,
        shared,
        is_dense && is_placed,
        "JAX",
        "a layout with no gaps, overlaps or negative strides",
    )?;
    let shared =
        if shared.descriptor().device().is_host() { shared.on_nth_cpu(py, cpu)? } else { shared };
    let must_copy = shared.descriptor().is_read_only() && !shared.descriptor().device().is_host();
    let tensor = Tensor::for_reader(py, shared)?;
    if !must_copy {
        return from_dlpack("jax.dlpack", tensor.as_any());
    }
    // Inside `jit` the copy would otherwise be traced, and not made.
    within(&py.import("jax")?.call_method0("ensure_compile_time_eval")?, || {
        let array = from_dlpack("jax.dlpack", tensor.as_any())?;
        // As for PyTorch, the copy must be done before the memory's owner is dropped.
        array.call_method0("copy")?.call_method0("block_until_ready")
    })
}

/// Unless `jax_enable_x64` is set, JAX silently narrows 64-bit types.
pub(super) fn jax_keeps(py: Python<'_>, dtype: DataType) -> PyResult<bool> {
    Ok(!dtype.is_64_bit()
        || py.import("jax")?.getattr("config")?.getattr("jax_enable_x64")?.is_truthy()?)
}

/// The id of the one CPU device that has a JAX array, or else of the first.
pub(super) fn jax_cpu_of(array: &Bound<'_, PyAny>) -> PyResult<i32> {
    let py = array.py();
    let sharding = array.getattr(intern!(py, "sharding"))?;
    let devices = sharding.getattr(intern!(py, "addressable_devices"))?;
    match devices.try_iter()?.next().transpose()? {
        Some(device)
            if devices.len()? == 1 && device.getattr(intern!(py, "platform"))?.eq("cpu")? =>
        {
            device.getattr(intern!(py, "local_hardware_id"))?.extract()
        }
        _ => Ok(0),
    }
}

/// Like JAX, TensorFlow never writes to memory that it borrowed.
pub(super) fn tensorflow(py: Python<'_>, shared: Arc<Shared>) -> PyResult<Bound<'_, PyAny>> {
    let tensor = shared.descriptor();
    let device = tensor.device();
    if !tensor.is_on_host() {
        return Err(refusal!(
            "expected host memory for TensorFlow, which names no stream to wait on, got {device}: copy it to the host"
        ));
    }
    let is_safe = device == Device::CPU
        && tensor.layout().is_row_major()
        && is_aligned(tensor, XLA_ALIGNMENT);
    let shared = share_or_copy(py, shared, is_safe, "TensorFlow", "contiguous memory")?;
    let module = py.import("tensorflow")?.getattr("experimental")?.getattr("dlpack")?;
    module.call_method1("from_dlpack", (legacy_capsule(py, shared, Device::CPU)?,))
}

/// CuPy has no read-only arrays.
pub(super) fn cupy(py: Python<'_>, shared: Arc<Shared>) -> PyResult<Bound<'_, PyAny>> {
    let tensor = shared.descriptor();
    if tensor.device().is_host() {
        return py.import("cupy")?.call_method1("array", (numpy(py, shared)?,));
    }
    let read_only = tensor.is_read_only();
    let array = from_dlpack("cupy", Tensor::for_reader(py, shared)?.as_any())?;
    if !read_only {
        return Ok(array);
    }
    // `copy` makes its result on the current device, and each device has its own current stream.
    within(&array.getattr("device")?, || {
        let copy = array.call_method0("copy")?;
        // As for PyTorch, the copy must be done before the memory's owner is dropped.
        let stream = py.import("cupy")?.getattr("cuda")?.call_method0("get_current_stream")?;
        stream.call_method0("synchronize")?;
        Ok(copy)
    })
}

#[inline]
fn is_aligned(tensor: &Descriptor, alignment: usize) -> bool {
    !tensor.device().has_addresses() || tensor.first().base.addr() & (alignment - 1) == 0
}

#[inline]
fn share_or_copy(
    py: Python<'_>,
    shared: Arc<Shared>,
    share: bool,
    framework: &str,
    needs: &str,
) -> PyResult<Arc<Shared>> {
    let tensor = shared.descriptor();
    if share {
        Ok(shared)
    } else if tensor.is_on_host() {
        shared.copy(py)
    } else {
        let (layout, device) = (tensor.layout().snapshot(), tensor.device());
        Err(refusal!(
            "expected {needs} for {framework}, got {layout} at {:p} on {device}: make a contiguous copy on that device",
            tensor.first().base
        ))
    }
}

fn from_dlpack<'py>(module: &str, tensor: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let py = tensor.py();
    py.import(module)?.call_method1(intern!(py, "from_dlpack"), (tensor,))
}
