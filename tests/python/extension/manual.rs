//! The manual's examples, word for word, which a test checks.

use dlpack_runtime::ndarray::{ArrayHandle, ArrayHandleMut};
use dlpack_runtime::python::Numpy;
use dlpack_runtime::{Buffer, BufferMut};
use ndarray::{Array1, Ix1, Ix2};
use pyo3::prelude::*;

crate::register!(weighted_sum, concatenate, row_sums, scale; Counter);

#[pyfunction]
#[pyo3(signature = (x, weights = None))]
fn weighted_sum(x: Buffer<f32>, weights: Option<Buffer<f32>>) -> f32 {
    match weights {
        Some(weights) => x.iter().zip(weights.iter()).map(|(x, weight)| x * weight).sum(),
        None => x.iter().sum(),
    }
}

#[pyfunction]
fn concatenate(parts: Vec<Buffer<f32>>) -> Numpy<Vec<f32>> {
    Numpy(parts.iter().flat_map(|part| part.iter().copied()).collect())
}

#[pyclass]
struct Counter {
    counts: Py<PyAny>,
}

#[pymethods]
impl Counter {
    #[new]
    fn new(counts: Bound<'_, PyAny>) -> PyResult<Self> {
        counts.extract::<BufferMut<i64>>()?; // Refuses a wrong array now, and lets go of it.
        Ok(Self { counts: counts.unbind() })
    }

    fn tick(&self, py: Python<'_>) -> PyResult<()> {
        let mut counts: BufferMut<i64> = self.counts.extract(py)?;
        counts.iter_mut().for_each(|count| *count += 1);
        Ok(())
    }
}

#[pyfunction]
fn row_sums(x: ArrayHandle<f64, Ix2>) -> Numpy<Array1<f64>> {
    Numpy(x.rows().into_iter().map(|row| row.sum()).collect())
}

#[pyfunction]
fn scale(mut x: ArrayHandleMut<f64, Ix1>, factor: f64) {
    x.map_inplace(|value| *value *= factor);
}

/// A module in PyO3's other style, which exports the class of its results.
#[pymodule]
pub mod mylib {
    #[pymodule_export]
    use dlpack_runtime::python::Tensor;
}
