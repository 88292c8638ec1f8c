//! A SciPy CSR matrix is three arrays in an object's attributes, so it is a record.

use dlpack_runtime::python::{Arg, like};
use dlpack_runtime::{Buffer, FromTensors};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// SciPy's indices are `int32` unless they need more. With `cast`, wider ones are copied if they fit.
#[derive(FromTensors)]
#[dlpack(python, check = Self::is_consistent)]
struct Csr {
    #[dlpack(shape = [stored])]
    data: Buffer<f64>,
    #[dlpack(shape = [stored], cast)]
    indices: Buffer<i32>,
    #[dlpack(shape = [rows + 1], cast)]
    indptr: Buffer<i32>,
    #[dlpack(cast)]
    shape: [i32; 2],
    rows: i32,
    stored: i32,
}

impl Csr {
    fn is_consistent(&self) -> Result<(), &'static str> {
        let [rows, columns] = self.shape;
        let is_inside = |end: &i32| (0..=self.stored).contains(end);
        if rows != self.rows || !self.indptr.is_sorted() || !self.indptr.iter().all(is_inside) {
            return Err("`indptr` does not divide `data` into the matrix's rows");
        }
        let is_column = |index| (0..columns).contains(index);
        self.indices.iter().all(is_column).then_some(()).ok_or("`indices` has no such column")
    }

    fn times(&self, x: &[f64]) -> Vec<f64> {
        let row = |ends: &[i32]| {
            let stored = ends[0] as usize..ends[1] as usize;
            stored.fold(0.0, |sum, k| sum + self.data[k] * x[self.indices[k] as usize])
        };
        self.indptr.windows(2).map(row).collect()
    }
}

/// `matrix @ x`, as the kind of array that `x` is.
#[pyfunction]
pub fn csr_times<'py>(
    matrix: &Bound<'py, PyAny>,
    x: Arg<'py, Buffer<f64>>,
) -> PyResult<Bound<'py, PyAny>> {
    // A CSC matrix has the same attributes, and would be read as its transpose.
    if !matrix.getattr_opt("format")?.map_or(Ok(false), |format| format.eq("csr"))? {
        return Err(PyTypeError::new_err(
            "expected a CSR matrix: convert it with `scipy.sparse.csr_array`",
        ));
    }
    let (csr, values) = (matrix.extract::<Csr>()?, &x[..]);
    let (columns, got) = (csr.shape[1], values.len());
    if usize::try_from(columns) != Ok(got) {
        return Err(PyValueError::new_err(format!("expected a vector of {columns}, got {got}")));
    }
    like(&x, matrix.py().detach(|| csr.times(values)))
}
