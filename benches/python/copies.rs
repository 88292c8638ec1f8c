//! The functions that `copies.py` times. Each takes an array by `copy`, and returns it.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod packing {
    use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};
    use pyo3::prelude::*;

    #[derive(FromDlpack, IntoDlpack)]
    #[dlpack(python)]
    struct Packed<T: Element> {
        #[dlpack(data, copy)]
        data: Buffer<T>,
        #[dlpack(shape)]
        shape: Vec<usize>,
    }

    #[pyfunction]
    fn pack_f32(strided: Packed<f32>) -> Packed<f32> {
        strided
    }

    #[pyfunction]
    fn pack_u8(strided: Packed<u8>) -> Packed<u8> {
        strided
    }
}
