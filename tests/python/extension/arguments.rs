//! Functions that report what an argument looks like from Rust.

use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::ndarray::{ArrayHandle, ArrayHandleMut};
use dlpack_runtime::python::{Arg, like};
use dlpack_runtime::{Buffer, BufferMut, DataType, FromDlpack, IntoDlpack, ManagedTensor};
use ndarray::{ArrayViewD, ArrayViewMutD, Ix2, IxDyn};
use pyo3::prelude::*;

crate::register!(
    describe,
    read,
    read_dense,
    read_copy,
    floats,
    floats_copy,
    fill,
    fill_view,
    read_view,
    transpose,
    add_arrays,
    bools,
    unchecked_bools,
    probabilities;
    Header,
    Seen
);

/// A tensor's header. Nothing is read from its memory.
#[pyclass(frozen, get_all)]
pub struct Header {
    address: usize,
    shape: Vec<i64>,
    strides: Vec<i64>,
    dtype: String,
    device: String,
    read_only: bool,
}

impl Header {
    pub fn of(tensor: &ManagedTensor) -> Self {
        Self {
            address: tensor.data_ptr().addr(),
            shape: tensor.shape().to_vec(),
            strides: tensor.strides().to_vec(),
            dtype: tensor.dtype().to_string(),
            device: tensor.device().to_string(),
            read_only: tensor.is_read_only(),
        }
    }
}

#[pyfunction]
fn describe(x: ManagedTensor) -> Header {
    Header::of(&x)
}

/// What a derived type received: where its first element is, and its elements in row-major order.
#[pyclass(frozen, get_all)]
struct Seen {
    address: usize,
    shape: Vec<usize>,
    dtype: String,
    data: Vec<u8>,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
pub struct Strided {
    #[dlpack(data)]
    bytes: Buffer<u8>,
    #[dlpack(shape)]
    shape: Vec<usize>,
    #[dlpack(strides, bytes)]
    strides: Vec<isize>,
    #[dlpack(offset, bytes)]
    offset: usize,
    #[dlpack(dtype)]
    dtype: DataType,
}

/// Walks the strides by the documented formula, so that it checks the runtime's own copies.
#[pyfunction]
fn read(x: Strided) -> Seen {
    let size = x.dtype.size_of(1).expect("one element fits in memory");
    let mut starts = vec![x.offset as isize];
    for (&len, &stride) in x.shape.iter().zip(&x.strides) {
        let along = |start| (0..len as isize).map(move |index| start + index * stride);
        starts = starts.into_iter().flat_map(along).collect();
    }
    let data = starts.iter().flat_map(|&start| &x.bytes[start as usize..][..size]);
    Seen {
        address: x.bytes.as_ptr().addr() + x.offset,
        data: data.copied().collect(),
        dtype: x.dtype.to_string(),
        shape: x.shape,
    }
}

/// Defines a contiguous type of any dtype, and a function that reports on it.
macro_rules! contiguous {
    ($function:ident, $name:ident, $($role:ident),*) => {
        #[derive(FromDlpack)]
        #[dlpack(python)]
        struct $name {
            #[dlpack($($role),*)]
            bytes: Buffer<u8>,
            #[dlpack(shape)]
            shape: Vec<usize>,
            #[dlpack(dtype)]
            dtype: DataType,
        }

        #[pyfunction]
        fn $function(x: $name) -> Seen {
            let $name { bytes, shape, dtype } = x;
            let address = bytes.as_ptr().addr();
            Seen { address, shape, dtype: dtype.to_string(), data: bytes.to_vec() }
        }
    };
}
contiguous!(read_dense, Dense, data);
contiguous!(read_copy, Copied, data, copy);

#[derive(FromDlpack)]
#[dlpack(python)]
struct Floats {
    #[dlpack(data)]
    values: Buffer<f32>,
    #[dlpack(shape)]
    _shape: Vec<usize>,
}

#[pyfunction]
fn floats(x: Floats) -> Vec<f32> {
    x.values.to_vec()
}

#[derive(FromDlpack)]
#[dlpack(python)]
struct CopiedFloats {
    #[dlpack(data, copy)]
    values: Buffer<f32>,
    #[dlpack(shape)]
    _shape: Vec<usize>,
}

#[pyfunction]
fn floats_copy(x: CopiedFloats) -> Vec<f32> {
    x.values.to_vec()
}

/// It has strides, so that only the rules of mutable access can refuse a layout.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
pub struct FloatsMut {
    #[dlpack(data)]
    pub values: BufferMut<f32>,
    #[dlpack(shape)]
    shape: Vec<usize>,
    #[dlpack(strides)]
    strides: Vec<isize>,
    #[dlpack(offset)]
    offset: usize,
}

#[pyfunction]
fn fill(mut x: FloatsMut, value: f32) {
    x.values.fill(value);
}

/// Writes 0, 1, 2, ... in row-major order, through an ndarray view.
#[pyfunction]
fn fill_view(mut x: ManagedTensor) -> PyResult<()> {
    let mut view = ArrayViewMutD::<f32>::from_dlpack(x.view_mut()?)?;
    view.iter_mut().zip(0..).for_each(|(element, index): (_, u16)| *element = index.into());
    Ok(())
}

#[pyfunction]
fn read_view(x: ManagedTensor) -> PyResult<(usize, Vec<f32>)> {
    let view = ArrayViewD::<f32>::from_dlpack(x.view())?;
    Ok((view.as_ptr().addr(), view.iter().copied().collect()))
}

/// An adapter's type comes in as an `Arg`, and another crate's goes out through `like`.
#[pyfunction]
fn transpose<'py>(x: Arg<'py, ArrayHandle<f32, Ix2>>) -> PyResult<Bound<'py, PyAny>> {
    like(&x, x.t().to_owned())
}

/// The ndarray handles are arguments and results by themselves.
#[pyfunction]
fn add_arrays(
    mut total: ArrayHandleMut<f32, IxDyn>,
    term: ArrayHandle<f32, IxDyn>,
) -> ArrayHandleMut<f32, IxDyn> {
    total.zip_mut_with(&term, |total, term| *total += term);
    total
}

#[pyfunction]
fn bools(x: Buffer<bool>) -> Vec<bool> {
    x.to_vec()
}

#[pyfunction]
fn unchecked_bools(x: Buffer<UncheckedBool>) -> Vec<bool> {
    x.iter().map(|&byte| byte.into()).collect()
}

#[derive(FromDlpack)]
#[dlpack(shape = [_], check = Probabilities::sum_to_one, python)]
struct Probabilities(#[dlpack(data)] Buffer<f32>);

impl Probabilities {
    fn sum_to_one(&self) -> Result<(), String> {
        match self.0.iter().sum::<f32>() {
            1.0 => Ok(()),
            sum => Err(format!("the sum is {sum}")),
        }
    }
}

#[pyfunction]
fn probabilities(weights: Probabilities) -> usize {
    weights.0.len()
}
