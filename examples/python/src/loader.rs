//! A batch loader whose buffers return to a pool when PyTorch drops them.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dlpack_runtime::python::Torch;
use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;

#[derive(FromDlpack)]
#[dlpack(shape = [rows, columns], python)]
struct Features {
    #[dlpack(data)]
    values: Buffer<f32>,
    rows: usize,
    columns: usize,
}

#[derive(Default)]
struct Buffers {
    idle: Vec<Vec<f32>>,
    allocated: usize,
}

#[derive(Clone, Default)]
struct Pool(Arc<Mutex<Buffers>>);

impl Pool {
    fn lock(&self) -> MutexGuard<'_, Buffers> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// An empty vector, which keeps its capacity if it was used before.
    fn take(&self) -> Vec<f32> {
        let mut buffers = self.lock();
        buffers.idle.pop().unwrap_or_else(|| {
            buffers.allocated += 1;
            Vec::new()
        })
    }
}

#[derive(IntoDlpack)]
#[dlpack(shape = [rows, columns])]
struct Batch {
    #[dlpack(data)]
    values: Vec<f32>,
    rows: usize,
    columns: usize,
    pool: Pool,
}

/// This runs when the last tensor that shares the batch is gone, on whichever thread that happens.
impl Drop for Batch {
    fn drop(&mut self) {
        self.values.clear();
        self.pool.lock().idle.push(std::mem::take(&mut self.values));
    }
}

/// Gathers rows of a data set into batches. It shares the data set, and keeps it alive.
#[pyclass(frozen, module = "dlpack_example")]
pub struct Loader {
    features: Features,
    labels: Buffer<i64>,
    pool: Pool,
}

#[pymethods]
impl Loader {
    #[new]
    fn new(features: Features, labels: Buffer<i64>) -> PyResult<Self> {
        let (rows, got) = (features.rows, labels.len());
        if rows != got {
            return Err(PyValueError::new_err(format!("expected {rows} labels, got {got}")));
        }
        Ok(Self { features, labels, pool: Pool::default() })
    }

    /// The features and the labels of these rows.
    fn batch(&self, py: Python<'_>, rows: Vec<usize>) -> PyResult<(Torch<Batch>, Torch<Vec<i64>>)> {
        let Features { values, rows: len, columns } = &self.features;
        if let Some(row) = rows.iter().find(|&row| row >= len) {
            return Err(PyIndexError::new_err(format!("expected a row below {len}, got {row}")));
        }
        py.detach(|| {
            let pool = self.pool.clone();
            let mut batch =
                Batch { values: pool.take(), rows: rows.len(), columns: *columns, pool };
            batch.values.reserve(rows.len() * columns);
            for row in &rows {
                batch.values.extend_from_slice(&values[row * columns..][..*columns]);
            }
            Ok((Torch(batch), Torch(rows.iter().map(|&row| self.labels[row]).collect())))
        })
    }

    /// How many buffers the pool has ever made.
    #[getter]
    fn allocated(&self) -> usize {
        self.pool.lock().allocated
    }

    /// How many of them no tensor is using.
    #[getter]
    fn idle(&self) -> usize {
        self.pool.lock().idle.len()
    }
}
