//! What `functions.py` times: one kernel bound by us and by hand, and a record of any size.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod functions {
    use std::hint::black_box;

    use dlpack_runtime::python::Numpy;
    use dlpack_runtime::{Buffer, FromTensors, IntoTensors, dlpack_function};
    use numpy::{
        PyArray2, PyArrayMethods, PyReadonlyArray1, PyReadonlyArray2, PyUntypedArrayMethods,
    };
    use pyo3::exceptions::PyValueError;
    use pyo3::prelude::*;

    #[dlpack_function(python)]
    #[pyfunction]
    fn add_bias(
        #[dlpack(shape = [n, d])] x: &[f32],
        #[dlpack(shape = [d])] bias: &[f32],
        #[dlpack(shape = [n, d], output)] out: &mut [f32],
    ) {
        for ((out, x), bias) in out.iter_mut().zip(x).zip(bias.iter().cycle()) {
            *out = x + bias;
        }
    }

    /// The same checks and the same result, through rust-numpy's safe interface.
    #[pyfunction]
    #[pyo3(signature = (x, bias, *, out = None))]
    fn with_rust_numpy<'py>(
        py: Python<'py>,
        x: PyReadonlyArray2<'py, f32>,
        bias: PyReadonlyArray1<'py, f32>,
        out: Option<Bound<'py, PyArray2<f32>>>,
    ) -> PyResult<Bound<'py, PyArray2<f32>>> {
        let shape = [x.shape()[0], bias.len()];
        let out = out.unwrap_or_else(|| PyArray2::zeros(py, shape, false));
        let is_row_major = x.is_c_contiguous() && out.is_c_contiguous();
        if x.shape() != shape || out.shape() != shape || !is_row_major {
            return Err(PyValueError::new_err("the shapes do not agree"));
        }
        let mut written = out.try_readwrite()?;
        let (x, bias, written) = (x.as_slice()?, bias.as_slice()?, written.as_slice_mut()?);
        py.detach(|| add_bias(x, bias, written));
        Ok(out)
    }

    #[derive(FromTensors, IntoTensors)]
    struct Layer {
        #[dlpack(shape = [n, 4])]
        weight: Buffer<f32>,
        #[dlpack(shape = [n])]
        bias: Buffer<f32>,
    }

    #[derive(FromTensors, IntoTensors)]
    #[dlpack(python)]
    struct Model {
        #[dlpack(nested)]
        layers: Vec<Layer>,
    }

    #[pyfunction]
    fn take_model(model: Model) {
        black_box(&model);
    }

    #[pyfunction]
    fn make_model(layers: usize) -> Numpy<Model> {
        let layer = |_| Layer { weight: vec![1.0; 8].into(), bias: vec![1.0; 2].into() };
        Numpy(Model { layers: (0..layers).map(layer).collect() })
    }
}
