//! A user's own class that speaks the protocol.

use dlpack_runtime::AsDlpack;
use dlpack_runtime::dlpack_methods;
use pyo3::prelude::*;

use crate::results::Counted;

#[pyclass]
#[derive(AsDlpack)]
#[dlpack(shape = [_, 2])]
pub struct Grid {
    #[dlpack(data)]
    cells: Vec<f32>,
    _counted: Counted,
}

#[dlpack_methods]
#[pymethods]
impl Grid {
    #[new]
    fn new(cells: Vec<f32>) -> Self {
        Self { cells, _counted: Counted::new() }
    }

    fn address(&self) -> usize {
        self.cells.as_ptr().addr()
    }

    /// May move the cells.
    fn extend(&mut self, cells: Vec<f32>) {
        self.cells.extend(cells);
    }

    /// Calls back while the value is borrowed mutably.
    fn while_mutable(&mut self, callback: &Bound<'_, PyAny>) -> PyResult<()> {
        callback.call0().map(drop)
    }
}
