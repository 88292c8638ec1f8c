//! What a user would write with cudarc: Python functions that launch a kernel on a stream of their own.

use cudarc::driver::{CudaContext, CudaSlice, DriverError};
use dlpack_runtime::cudarc::{KernelArg, KernelArgMut};
use dlpack_runtime::python::{Cupy, Torch};
use dlpack_runtime::{DeviceBuffer, IntoDlpack, ManagedTensor};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::SlowAdd;

#[derive(IntoDlpack)]
#[dlpack(python)]
struct Floats {
    #[dlpack(data)]
    values: CudaSlice<f32>,
    #[dlpack(shape)]
    shape: Vec<i64>,
}

fn failed(error: DriverError) -> PyErr {
    PyRuntimeError::new_err(error.to_string())
}

#[pyclass(frozen)]
pub(super) struct Worker(SlowAdd);

#[pymethods]
impl Worker {
    #[new]
    fn new() -> PyResult<Self> {
        let stream = CudaContext::new(0).and_then(|context| context.new_stream());
        stream.and_then(SlowAdd::load).map(Self).map_err(failed)
    }

    #[getter]
    fn stream(&self) -> usize {
        self.0.stream.cu_stream().addr()
    }

    fn upload(&self, values: Vec<f32>) -> PyResult<Floats> {
        let shape = vec![values.len() as i64];
        Ok(Floats { values: self.0.stream.clone_htod(&values).map_err(failed)?, shape })
    }

    fn download(&self, x: ManagedTensor) -> PyResult<Vec<f32>> {
        let x = KernelArg::<f32>::new(x.view(), &self.0.stream)?;
        let values = self.0.stream.clone_dtoh(&x).map_err(failed)?;
        self.0.stream.synchronize().map_err(failed)?;
        Ok(values)
    }

    /// Zeros in managed memory.
    fn managed(&self, len: usize) -> PyResult<DeviceBuffer<f32>> {
        // SAFETY: the next line initialises the memory.
        let mut zeros =
            unsafe { self.0.stream.context().alloc_unified(len, true) }.map_err(failed)?;
        self.0.stream.memset_zeros(&mut zeros).map_err(failed)?;
        Ok(zeros.try_into()?)
    }

    /// `x + addend`, in a new allocation that holds zeros until the kernel has run.
    #[pyo3(signature = (x, addend, delay_ms = 0))]
    fn add(&self, x: ManagedTensor, addend: f32, delay_ms: u32) -> PyResult<Floats> {
        let (stream, shape) = (&self.0.stream, x.shape().to_vec());
        let mut values =
            stream.alloc_zeros(shape.iter().product::<i64>() as usize).map_err(failed)?;
        let x = KernelArg::new(x.view(), stream)?;
        self.0.launch(&mut values, &x, addend, delay_ms).map_err(failed)?;
        Ok(Floats { values, shape })
    }

    #[pyo3(signature = (x, addend, delay_ms = 0))]
    fn add_to_cupy(&self, x: ManagedTensor, addend: f32, delay_ms: u32) -> PyResult<Cupy<Floats>> {
        self.add(x, addend, delay_ms).map(Cupy)
    }

    #[pyo3(signature = (x, addend, delay_ms = 0))]
    fn add_to_torch(
        &self,
        x: ManagedTensor,
        addend: f32,
        delay_ms: u32,
    ) -> PyResult<Torch<Floats>> {
        self.add(x, addend, delay_ms).map(Torch)
    }

    #[pyo3(signature = (out, x, addend, delay_ms = 0))]
    fn add_into(
        &self,
        mut out: ManagedTensor,
        x: ManagedTensor,
        addend: f32,
        delay_ms: u32,
    ) -> PyResult<()> {
        let x = KernelArg::new(x.view(), &self.0.stream)?;
        let mut out = KernelArgMut::new(out.view_mut()?, &self.0.stream)?;
        self.0.launch(&mut out, &x, addend, delay_ms).map_err(failed)
    }
}
