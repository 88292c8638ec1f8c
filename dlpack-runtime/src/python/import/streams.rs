//! Importing so that the data is ready on a stream: one that the caller names, or the legacy default.

use pyo3::intern;
use pyo3::prelude::*;

use super::{Receipt, adopt_foreign, advice, convert, import, producer, torch};
use crate::ffi::DLDeviceType;
use crate::python::protocol::{Streams, within};
use crate::python::route::{Kind, Library, Route};
use crate::signature::Signature;
use crate::{Device, FromDlpack, ManagedTensor, Stream};

/// Imports an object so that its data is ready on `stream`, which the producer makes wait if need
/// be.
///
/// A plain argument arrives on the producer's current stream or on the legacy default. Host memory
/// is ready on every stream.
///
/// ```no_run
/// use dlpack_runtime::python::import_on_stream;
/// use dlpack_runtime::{DeviceBuffer, Stream};
/// use pyo3::prelude::*;
///
/// #[pyfunction]
/// fn launch(x: &Bound<'_, PyAny>) -> PyResult<()> {
///     let x: DeviceBuffer<f32> = import_on_stream(x, Stream::PER_THREAD_DEFAULT)?;
///     assert_eq!(x.stream(), Stream::PER_THREAD_DEFAULT);
///     Ok(())
/// }
/// ```
///
/// # Errors
///
/// As for an argument, or `BufferError` if the data is ready on another stream and nothing can make
/// this one wait, as with a bare capsule.
pub fn import_on_stream<T: FromDlpack>(object: &Bound<'_, PyAny>, stream: Stream) -> PyResult<T> {
    convert(object, |object, signature, receipt| import_ordered(object, signature, stream, receipt))
}

fn import_ordered(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
    stream: Stream,
    receipt: &mut Option<Receipt>,
) -> PyResult<ManagedTensor> {
    let py = object.py();
    let Kind { route, framework } = Kind::of(object)?;
    // PyTorch's table serves any stream if a hook can make that one wait.
    if let (Route::Table(_), Some(Library::Torch)) = (route, framework) {
        let mut tensor = import(object, signature, receipt)?;
        if tensor.move_to_stream(stream).is_ok() {
            return Ok(tensor);
        }
    }
    // An exchange table never synchronises, so only `__dlpack__` can have the producer do it.
    if !matches!(route, Route::Own) && object.hasattr(intern!(py, "__dlpack__"))? {
        let device = device_of(object)?;
        if let Some(streams) = Streams::of(device).filter(|_| !device.is_host()) {
            let number = streams.number(stream)?;
            let mut tensor = match framework {
                Some(Library::Torch) => torch_on_gpu(object, device, number),
                _ => adopt_foreign(object, producer::by_method(object, Some(number))?),
            }?;
            // SAFETY: the producer has ordered its work before the stream that it was given, or before
            // one that this stream follows.
            unsafe { tensor.set_stream(stream) };
            return Ok(tensor);
        }
    }
    let mut tensor = import(object, signature, receipt)?;
    tensor.move_to_stream(stream)?;
    Ok(tensor)
}

/// Asks `__dlpack__` for a tensor that is ready on the legacy default stream.
pub(super) fn by_method(
    object: &Bound<'_, PyAny>,
    framework: Option<Library>,
) -> PyResult<ManagedTensor> {
    if framework != Some(Library::Torch) {
        let tensor =
            producer::by_method(object, None).map_err(|error| advice::for_tracer(object, error));
        return adopt_foreign(object, tensor?);
    }
    // Up to 2.8, PyTorch takes `None` to mean that no stream need wait.
    if object.getattr(intern!(object.py(), "is_cuda"))?.is_truthy()? {
        let device = device_of(object)?;
        if let Some(streams) = Streams::of(device) {
            return torch_on_gpu(object, device, streams.number(Stream::LEGACY_DEFAULT)?);
        }
    }
    torch::by_method(object, None)
}

/// PyTorch's `__dlpack__` works only on the current device, and refuses the per-thread default
/// stream. That one waits for the legacy default by itself.
fn torch_on_gpu(
    object: &Bound<'_, PyAny>,
    device: Device,
    number: usize,
) -> PyResult<ManagedTensor> {
    let number =
        if number == Streams::PER_THREAD_ON_CUDA { Streams::LEGACY_ON_CUDA } else { number };
    let current = object.py().import("torch.cuda")?.call_method1("device", (device.id(),))?;
    within(&current, || torch::by_method(object, Some(number)))
}

fn device_of(object: &Bound<'_, PyAny>) -> PyResult<Device> {
    let (kind, id) = object.call_method0(intern!(object.py(), "__dlpack_device__"))?.extract()?;
    Ok(Device::new(DLDeviceType(kind), id))
}
