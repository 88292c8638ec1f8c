//! The type hints that the feature `stubs` gives, as text.

use std::collections::HashMap;

use dlpack_runtime::ndarray::ArrayHandle;
use dlpack_runtime::python::{Arg, Jax, Numpy, Torch};
use dlpack_runtime::{
    Buffer, BufferMut, DeviceBuffer, Element, FromDlpack, IntoDlpack, ManagedTensor,
};
use half::bf16;
use ndarray::Ix2;
use pyo3::prelude::*;

crate::register!(hints);

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..batch, len, ..element], python)]
struct Generic<T: Element> {
    #[dlpack(data, cast)]
    data: Buffer<T>,
    batch: Vec<usize>,
    len: usize,
}

#[pyfunction]
fn hints() -> HashMap<&'static str, String> {
    macro_rules! hints {
        (takes $($input:ty),*; gives $($output:ty),*) => {
            HashMap::from([
                $((concat!("takes ", stringify!($input)), <$input>::INPUT_TYPE.to_string()),)*
                $((concat!("gives ", stringify!($output)), <$output>::OUTPUT_TYPE.to_string()),)*
            ])
        };
    }
    hints! {
        takes Buffer<bool>, BufferMut<bf16>, DeviceBuffer<f32>, ManagedTensor, ArrayHandle<f64, Ix2>,
            Arg<Buffer<i8>>, Generic<[u8; 3]>;
        gives Generic<f32>, Arg<Buffer<i8>>, Numpy<Vec<i64>>, Torch<Generic<f32>>, Jax<ManagedTensor>
    }
}
