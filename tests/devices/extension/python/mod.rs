//! The extension module. Its callers are the tests, which vouch for every address and stream number.

mod function;
mod worker;

use std::ffi::{c_int, c_void};
use std::ptr;

use dlpack_runtime::ffi::DLDeviceType;
use dlpack_runtime::python::{Arg, Cupy, Jax, Numpy, Torch, import_on_stream, like};
use dlpack_runtime::{
    AsDlpackMut, Buffer, Device, DeviceBuffer, FromDlpack, IntoDlpack, ManagedTensor, Stream,
};
use pyo3::panic::PanicException;
use pyo3::prelude::*;

use crate::Call;

/// Floats in any layout, on any device.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
struct Field {
    #[dlpack(data)]
    values: DeviceBuffer<f32>,
    #[dlpack(shape)]
    shape: Vec<i64>,
    #[dlpack(strides)]
    strides: Vec<i64>,
    #[dlpack(offset)]
    offset: usize,
    #[dlpack(device)]
    device: Device,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], device = "cuda", python)]
struct OnCuda(#[dlpack(data)] DeviceBuffer<f32>);

fn stream(number: usize) -> Stream {
    // SAFETY: the tests pass a made-up stream only where there is no real driver.
    unsafe { crate::stream(number) }
}

/// What Rust saw of an argument.
#[pyclass(frozen, get_all)]
struct Seen {
    device: (i32, i32),
    address: usize,
    byte_offset: u64,
    stream: usize,
}

#[pyfunction]
fn see(x: ManagedTensor) -> Seen {
    Seen {
        device: (x.device().kind().0, x.device().id()),
        address: x.data_ptr().addr(),
        byte_offset: x.byte_offset(),
        stream: x.stream().as_raw().addr(),
    }
}

#[pyfunction]
fn through(x: Field) -> Field {
    x
}

#[pyfunction]
fn through_on_stream(x: &Bound<'_, PyAny>, number: usize) -> PyResult<Field> {
    import_on_stream(x, stream(number))
}

#[pyfunction]
fn through_on_stream_of(x: &Bound<'_, PyAny>, other: ManagedTensor) -> PyResult<Field> {
    import_on_stream(x, other.stream())
}

#[pyfunction]
fn through_cuda_only(x: OnCuda) -> OnCuda {
    x
}

#[pyfunction]
fn to_cupy(x: ManagedTensor) -> Cupy<ManagedTensor> {
    Cupy(x)
}

#[pyfunction]
fn to_jax(x: ManagedTensor) -> Jax<ManagedTensor> {
    Jax(x)
}

#[pyfunction]
fn to_numpy(x: ManagedTensor) -> Numpy<ManagedTensor> {
    Numpy(x)
}

#[pyfunction]
#[pyo3(signature = (x, synchronize = false))]
fn to_torch(mut x: ManagedTensor, synchronize: bool) -> PyResult<Torch<ManagedTensor>> {
    if synchronize {
        x.synchronize()?;
    }
    Ok(Torch(x))
}

#[pyfunction]
fn to_kind_of<'py>(argument: Bound<'py, PyAny>, x: ManagedTensor) -> PyResult<Bound<'py, PyAny>> {
    like(&argument, x)
}

#[pyfunction]
fn read_only(x: Field) -> PyResult<ManagedTensor> {
    Ok(x.into_builder().read_only().build()?)
}

/// The address of a table's `current_work_stream` that fails with a panic of this module.
#[pyfunction]
fn panicking_current_stream() -> usize {
    extern "C" fn fail(_: i32, _: i32, _: *mut *mut c_void) -> c_int {
        Python::attach(|py| PanicException::new_err("on purpose").restore(py));
        -1
    }
    (fail as *const ()).expose_provenance()
}

#[pyfunction]
fn read_on_host(x: Buffer<f32>) -> Vec<f32> {
    x.to_vec()
}

#[pyfunction]
fn synchronized(mut x: ManagedTensor) -> PyResult<ManagedTensor> {
    x.synchronize()?;
    Ok(x)
}

#[pyfunction]
fn synchronize_and_read(mut x: ManagedTensor) -> PyResult<Vec<f32>> {
    x.synchronize()?;
    Ok(read_on_host(Buffer::from_dlpack(x)?))
}

/// The address through which a kernel could write to `out` while it reads the other argument.
#[pyfunction]
fn address_to_write(
    mut out: Arg<'_, DeviceBuffer<f32>>,
    _input: DeviceBuffer<f32>,
) -> PyResult<usize> {
    Ok(out.as_dlpack_mut()?.data_ptr().addr())
}

/// Makes tensors whose owners record their calls.
#[pyclass(frozen)]
struct Recorder(crate::Recorder);

#[pymethods]
impl Recorder {
    #[classattr]
    const BROKEN_STREAM: usize = crate::Recorder::BROKEN_STREAM;

    #[new]
    fn new() -> Self {
        Self(crate::Recorder::default())
    }

    /// Four floats.
    #[pyo3(signature = (address, device, ready = 0, hooks = true))]
    fn tensor(
        &self,
        address: usize,
        device: (i32, i32),
        ready: usize,
        hooks: bool,
    ) -> DeviceBuffer<f32> {
        let pointer = ptr::with_exposed_provenance_mut(address);
        let device = Device::new(DLDeviceType(device.0), device.1);
        // SAFETY: where the host may read them, the tests pass four floats that they keep alive.
        unsafe { self.0.buffer(pointer, 4, device, stream(ready), hooks) }
    }

    /// The calls since the last time.
    fn take(&self) -> Vec<String> {
        let name = |call| match call {
            Call::Wait { ready, waiter } => format!("{waiter:#x} waits for {ready:#x}"),
            Call::Synchronize(ready) => format!("host waits for {ready:#x}"),
            Call::Drop => "drop".to_owned(),
        };
        self.0.take().into_iter().map(name).collect()
    }
}

#[pymodule]
mod dlpack_devices {
    #[pymodule_export]
    use dlpack_runtime::python::torch_op;

    #[pymodule_export]
    use super::function::{add_on_stream, keep_stream, streams_of};
    #[pymodule_export]
    use super::worker::Worker;
    #[pymodule_export]
    use super::{
        Recorder, address_to_write, panicking_current_stream, read_on_host, read_only, see,
        synchronize_and_read, synchronized, through, through_cuda_only, through_on_stream,
        through_on_stream_of, to_cupy, to_jax, to_kind_of, to_numpy, to_torch,
    };
}
