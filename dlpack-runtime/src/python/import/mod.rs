//! From a Python object to a claimed tensor, by the best route that the object offers.

mod advice;
mod buffer;
mod capsule;
mod masked;
mod ndarray;
mod numbers;
mod owner;
mod packed;
mod producer;
mod torch;

use alloc::format;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyType;

pub(super) use self::capsule::Receipt;
use self::owner::{adopt, into_argument};
use super::format::Described;
use super::numpy::Array;
use super::protocol::{Streams, within};
use super::route::{self, Kind, Library, Route};
use super::{Tensor, numpy};
use crate::ffi::DLDeviceType;
use crate::signature::Signature;
use crate::{Device, FromDlpack, ManagedTensor, Stream};

/// Imports a function's argument.
///
/// A tensor is too large to move cheaply, so the two usual arguments are inlined all the way to a
/// `T`.
#[inline]
pub fn extract<T: FromDlpack>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    if let Some(descriptor) = numpy::Api::array(object).and_then(Array::describe_usual) {
        // SAFETY: an array keeps its memory alive, and the descriptor has its flag.
        Ok(into_argument(unsafe { adopt(object, descriptor, ()) }?)?)
    } else if let Some(exchange) = route::plain_torch(object) {
        // SAFETY: `plain_torch` gives the table of the object's own type.
        match unsafe { torch::ask_table(object, exchange) }?.into_usual() {
            Ok(tensor) => Ok(into_argument(torch::adopt(object, tensor)?)?),
            Err(answer) => from_answer(object, answer),
        }
    } else {
        from_any(object)
    }
}

/// A strided NumPy array is next most usual, and needs no search for its route.
#[inline(never)]
fn from_any<T: FromDlpack>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    match numpy::Api::array(object).map(Array::describe) {
        Some(Ok(Described { descriptor, bytes_of: None })) => {
            // SAFETY: an array keeps its memory alive, and the descriptor has its flag.
            Ok(into_argument(unsafe { adopt(object, descriptor, ()) }?)?)
        }
        described => convert(object, |object, signature, receipt| match described {
            // SAFETY: likewise.
            Some(described) => unsafe { packed::adopt_or_copy(object, described?, (), signature) },
            None => import(object, signature, receipt),
        }),
    }
}

#[inline(never)]
fn from_answer<T: FromDlpack>(object: &Bound<'_, PyAny>, answer: producer::Answer) -> PyResult<T> {
    Ok(into_argument(torch::adopt_answer(object, answer)?)?)
}

/// Imports one of several tensors that are checked together. After a refusal, drop them all, and then
/// give each `receipt` back.
#[inline]
pub(super) fn import_tensor(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
    receipt: &mut Option<Receipt>,
) -> PyResult<ManagedTensor> {
    match numpy::Api::array(object).and_then(Array::describe_usual) {
        // SAFETY: an array keeps its memory alive, and the descriptor has its flag.
        Some(descriptor) => unsafe { adopt(object, descriptor, ()) },
        None => match import(object, signature, receipt) {
            Err(refusal) if signature.casts => numbers::instead_of(refusal, object, signature),
            tensor => tensor,
        },
    }
}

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

#[inline(never)]
fn convert<T: FromDlpack>(
    object: &Bound<'_, PyAny>,
    import: impl FnOnce(&Bound<'_, PyAny>, &Signature, &mut Option<Receipt>) -> PyResult<ManagedTensor>,
) -> PyResult<T> {
    let mut receipt = None;
    let tensor = match import(object, T::__SIGNATURE, &mut receipt) {
        Err(refusal) if const { T::__SIGNATURE.casts } => {
            numbers::instead_of(refusal, object, T::__SIGNATURE)
        }
        tensor => tensor,
    };
    let error = match tensor.map(into_argument) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(rejected)) => rejected.into(),
        Err(error) => error,
    };
    if let Some(receipt) = receipt {
        receipt.give_back(object);
    }
    Err(error)
}

/// A bare capsule leaves a `receipt`, with which a refusal can make it usable again.
fn import(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
    receipt: &mut Option<Receipt>,
) -> PyResult<ManagedTensor> {
    let py = object.py();
    let Kind { route, framework } = Kind::of(object)?;
    let from_numpy = match (route, framework) {
        (Route::Scalar, _) => ndarray::import_scalar(object, signature)?,
        (Route::Method | Route::Other, Some(Library::Numpy)) => {
            ndarray::import_array(object, signature)?
        }
        _ => None,
    };
    if let Some(tensor) = from_numpy {
        return Ok(tensor);
    }
    match route {
        Route::Table(exchange) if framework == Some(Library::Torch) => {
            // SAFETY: the route is that of the object's type.
            torch::adopt_answer(object, unsafe { torch::ask_table(object, exchange) }?)
        }
        Route::Table(exchange) => {
            // SAFETY: the route is that of the object's type.
            adopt_foreign(object, unsafe { producer::by_table(object, exchange) }?)
        }
        Route::Method => by_method(object, framework),
        Route::Own => owner::adopt_own(object.cast::<Tensor>()?),
        Route::Capsule => capsule::adopt_bare(object, receipt),
        Route::Scalar => buffer::adopt_buffer(object, signature),
        Route::Other if buffer::is_offered_by(object) => buffer::adopt_buffer(object, signature),
        // An array class has `__dlpack__` too, unbound.
        Route::Other if object.is_instance_of::<PyType>() => Err(not_an_array(object, signature)),
        Route::Other if object.hasattr(intern!(py, "__dlpack__"))? => by_method(object, framework),
        Route::Other => Err(not_an_array(object, signature)),
    }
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

/// The tensor is ready on the legacy default stream.
fn by_method(object: &Bound<'_, PyAny>, framework: Option<Library>) -> PyResult<ManagedTensor> {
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

/// Claims a tensor that `object` produced. Both are kept: ONNX Runtime's does not keep its source
/// alive.
#[inline]
fn adopt_foreign(object: &Bound<'_, PyAny>, tensor: ManagedTensor) -> PyResult<ManagedTensor> {
    let (descriptor, owner) = tensor.into_parts();
    masked::refuse_masked_source(object.py(), &owner)?;
    // SAFETY: this is the descriptor's own owner.
    unsafe { adopt(object, descriptor, owner) }
}

#[cold]
fn not_an_array(object: &Bound<'_, PyAny>, signature: &Signature) -> PyErr {
    let remedy = match signature.writes() {
        true => "allocate an array to write to, as with `numpy.zeros`",
        false => "convert it first, as with `numpy.asarray`",
    };
    match object.get_type().fully_qualified_name() {
        Ok(name) => PyTypeError::new_err(format!(
            "expected an array (an object with `__dlpack__`, a DLPack capsule or a buffer), got {name}: {remedy}"
        )),
        Err(error) => error,
    }
}
