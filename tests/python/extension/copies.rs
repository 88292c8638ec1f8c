//! Copies that may or may not release the GIL. None of these functions releases it by itself.

use dlpack_runtime::{AsDlpack, Buffer, FromDlpack, ManagedTensor};
use pyo3::prelude::*;

crate::register!(copy_argument, copy_in_body, copy_in_check);

#[derive(FromDlpack)]
#[dlpack(shape = [_], python)]
struct Copied(#[dlpack(data, copy)] Vec<f32>);

#[pyfunction]
fn copy_argument(x: Copied) -> Option<f32> {
    x.0.last().copied()
}

/// A function's body may hold a lock of its own.
#[pyfunction]
fn copy_in_body(x: ManagedTensor) -> PyResult<Option<f32>> {
    x.view().copy()?;
    Ok(copy_argument(Copied::from_dlpack(x)?))
}

/// So may a `check`. A contiguous argument is adopted, so the check's copy is the first.
#[derive(FromDlpack)]
#[dlpack(shape = [_], check = Checked::copy, python)]
struct Checked(#[dlpack(data, copy)] Buffer<f32>);

impl Checked {
    fn copy(&self) -> Result<(), dlpack_runtime::Error> {
        Copied::from_dlpack(self.0.as_dlpack()?).map(drop)
    }
}

#[pyfunction]
fn copy_in_check(x: Checked) -> Option<f32> {
    x.0.last().copied()
}
