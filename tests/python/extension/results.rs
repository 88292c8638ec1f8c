//! Functions that return tensors, and the count of those made and dropped.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};

use dlpack_runtime::python::{Jax, Numpy, Tensorflow, Torch, like};
use dlpack_runtime::{Buffer, DataType, IntoDlpack, ManagedTensor};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::arguments::Strided;

crate::register!(counts, export, give, identity, nested, ramp, inline, panics_on_drop, too_short);

static MADE: AtomicU64 = AtomicU64::new(0);
static DROPPED: AtomicU64 = AtomicU64::new(0);

/// Counts the value that it is a field of.
pub struct Counted(());

impl Counted {
    pub fn new() -> Self {
        MADE.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for Counted {
    fn drop(&mut self) {
        DROPPED.fetch_add(1, Ordering::SeqCst);
    }
}

/// How many counted values this module has made, and how many it has dropped.
#[pyfunction]
fn counts() -> (u64, u64) {
    (MADE.load(Ordering::SeqCst), DROPPED.load(Ordering::SeqCst))
}

#[derive(IntoDlpack)]
struct Owned {
    #[dlpack(data)]
    bytes: Buffer<u8>,
    #[dlpack(shape)]
    shape: Vec<i64>,
    #[dlpack(strides)]
    strides: Vec<i64>,
    #[dlpack(offset)]
    offset: usize,
    #[dlpack(dtype)]
    dtype: DataType,
    _keep: Option<Py<PyAny>>,
    _counted: Counted,
}

/// Copies `data` to memory that Rust owns, aligned to 256 bytes. Gives the described view of it, returned as
/// [`give`] does, and the address of its first element. The Rust value holds a reference to `keep`.
#[pyfunction]
#[pyo3(signature = (data, dtype, layout, *, read_only = false, to = None, keep = None))]
fn export<'py>(
    py: Python<'py>,
    data: &[u8],
    dtype: &str,
    layout: (Vec<i64>, Vec<i64>, usize),
    read_only: bool,
    to: Option<&Bound<'py, PyAny>>,
    keep: Option<Py<PyAny>>,
) -> PyResult<(Bound<'py, PyAny>, usize)> {
    let (bytes, dtype, (shape, strides, offset)) = (Buffer::copy_of(data), dtype.parse()?, layout);
    let value =
        Owned { bytes, shape, strides, offset, dtype, _keep: keep, _counted: Counted::new() };
    let address = value.bytes.as_ptr().addr() + value.dtype.size_of(offset).unwrap_or_default();
    let tensor =
        if read_only { value.into_builder().read_only().build()? } else { value.into_dlpack()? };
    Ok((give(py, tensor, to)?, address))
}

/// Returns `x` as a `Tensor`, in the wrapper that `to` names, or `like` the array `to`.
#[pyfunction]
#[pyo3(signature = (x, to = None))]
fn give<'py>(
    py: Python<'py>,
    x: ManagedTensor,
    to: Option<&Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyAny>> {
    let Some(to) = to else { return x.into_bound_py_any(py) };
    match to.extract::<String>().as_deref() {
        Ok("Numpy") => Numpy(x).into_pyobject(py),
        Ok("Torch") => Torch(x).into_pyobject(py),
        Ok("Jax") => Jax(x).into_pyobject(py),
        Ok("Tensorflow") => Tensorflow(x).into_pyobject(py),
        Ok(other) => Err(PyValueError::new_err(format!("no wrapper is called {other}"))),
        Err(_) => like(to, x),
    }
}

/// Passes an argument through a derived type, and back.
#[pyfunction]
fn identity(x: Strided) -> Strided {
    x
}

type Nested = (Torch<Vec<f32>>, HashMap<&'static str, Numpy<Vec<i64>>>, Vec<Jax<Vec<i32>>>);

#[pyfunction]
fn nested() -> Nested {
    (Torch(vec![0.5, 1.5]), HashMap::from([("labels", Numpy(vec![7, 8]))]), vec![Jax(vec![9])])
}

#[pyfunction]
fn ramp(len: u16) -> Buffer<f32> {
    (0..len).map(f32::from).collect::<Vec<_>>().into()
}

#[derive(IntoDlpack)]
#[dlpack(shape = [2, 3], python)]
struct Inline(#[dlpack(data)] [f32; 6]);

/// Exports values that hold their data inline, moving each tensor as the vector grows.
#[pyfunction]
fn inline(count: u16) -> PyResult<Vec<ManagedTensor>> {
    let mut tensors = Vec::new();
    for first in (0..count).map(f32::from) {
        tensors.push(Inline(std::array::from_fn(|index| first + index as f32)).into_dlpack()?);
    }
    Ok(tensors)
}

#[derive(IntoDlpack)]
#[dlpack(shape = [_], python)]
struct PanicsOnDrop(#[dlpack(data)] Vec<f32>, Counted);

impl Drop for PanicsOnDrop {
    fn drop(&mut self) {
        panic!("this drop panics on purpose");
    }
}

#[pyfunction]
fn panics_on_drop() -> PanicsOnDrop {
    PanicsOnDrop(vec![1.0], Counted::new())
}

#[derive(IntoDlpack)]
#[dlpack(shape = [2, 3], python)]
struct TooShort(#[dlpack(data)] Vec<f32>, Counted);

#[pyfunction]
fn too_short() -> TooShort {
    TooShort(vec![0.0; 5], Counted::new())
}
