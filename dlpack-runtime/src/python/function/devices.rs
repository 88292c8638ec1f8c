//! What only the caller's framework knows of a device: its current stream, and how to allocate there.

use alloc::string::ToString;

use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};

use crate::python::errors::refusal;
use crate::python::protocol::{Streams, within};
use crate::python::route::{Kind, Library, Route};
use crate::{DataType, ManagedTensor, Stream};

/// Has `tensor`, which came from `object`, report the stream on which its framework is working.
///
/// An exchange table names that stream by itself. `__dlpack__` gives the legacy default, on which a
/// kernel would not be ordered before the framework's next operation.
pub(super) fn use_current_stream(
    object: &Bound<'_, PyAny>,
    tensor: &mut ManagedTensor,
) -> PyResult<()> {
    let (py, device) = (object.py(), tensor.device());
    let Kind { route, framework } = Kind::of(object)?;
    if matches!(route, Route::Table(_)) || Streams::of(device).is_none() {
        return Ok(());
    }
    let handle: usize = match framework {
        Some(Library::Torch) => {
            let stream = py.import("torch.cuda")?.call_method1("current_stream", (device.id(),))?;
            stream.getattr("cuda_stream")?.extract()?
        }
        Some(Library::Cupy) => within(&object.getattr("device")?, || {
            py.import("cupy")?
                .getattr("cuda")?
                .call_method0("get_current_stream")?
                .getattr("ptr")?
                .extract()
        })?,
        _ => return Ok(()),
    };
    // SAFETY: the framework vouches for its own current stream, as a table's producer does.
    let stream = unsafe { Stream::from_raw(core::ptr::with_exposed_provenance_mut(handle)) };
    // SAFETY: both frameworks take their arrays to be ready on their current stream. It is the one that
    // `__dlpack__` has just made the legacy default wait for.
    unsafe { tensor.set_stream(stream) };
    Ok(())
}

/// A new array of the kind and on the device of `neighbour`. Its elements are not set.
pub(super) fn empty_beside<'py>(
    neighbour: &Bound<'py, PyAny>,
    dtype: DataType,
    shape: &[i64],
) -> PyResult<Bound<'py, PyAny>> {
    let py = neighbour.py();
    let (shape, dtype) = (PyTuple::new(py, shape)?, dtype.to_string());
    let module = match Kind::of(neighbour)?.framework {
        Some(Library::Cupy) => {
            let device = neighbour.getattr("device")?;
            return within(&device, || py.import("cupy")?.call_method1("empty", (shape, dtype)));
        }
        Some(Library::Torch) => py.import("torch")?.into_any(),
        None if neighbour.hasattr("__array_namespace__")? => {
            neighbour.call_method0("__array_namespace__")?
        }
        _ => {
            let kind = neighbour.get_type().fully_qualified_name()?;
            return Err(refusal!(
                "expected a framework that can allocate a writable array on this device, got {kind}: allocate the output, and pass it by its name"
            ));
        }
    };
    let options = [("dtype", module.getattr(dtype)?), ("device", neighbour.getattr("device")?)];
    module.call_method("empty", (shape,), Some(&options.into_py_dict(py)?))
}
