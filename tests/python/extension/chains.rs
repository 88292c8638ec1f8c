//! Values whose memory is another tensor's, so that a loop makes a chain of them.

use dlpack_runtime::ndarray::ArrayHandleMut;
use dlpack_runtime::{AsDlpack, Buffer, BufferMut, FromDlpack, IntoDlpack, dlpack_methods};
use pyo3::prelude::*;

use crate::results::Counted;

crate::register!(cycle_buffer, cycle_handle, behind_expression; Keeper);

fn cycle<T: IntoDlpack + FromDlpack>(x: T, rounds: usize) -> PyResult<T> {
    (0..rounds).try_fold(x, |x, _| Ok(T::from_dlpack(x.into_dlpack()?)?))
}

#[pyfunction]
fn cycle_buffer(x: BufferMut<f32>, rounds: usize) -> PyResult<BufferMut<f32>> {
    cycle(x, rounds)
}

type Handle = ArrayHandleMut<f32, ndarray::Ix1>;

#[pyfunction]
fn cycle_handle(x: Handle, rounds: usize) -> PyResult<Handle> {
    cycle(x, rounds)
}

#[pyclass(frozen)]
#[derive(AsDlpack)]
#[dlpack(shape = [_])]
struct Keeper(#[dlpack(data)] Buffer<f32>, Counted);

#[dlpack_methods]
#[pymethods]
impl Keeper {
    #[new]
    fn new(x: Buffer<f32>) -> Self {
        Self(x, Counted::new())
    }
}

/// The export sees only a slice, and so cannot take the buffer out.
#[derive(IntoDlpack)]
#[dlpack(data = &self.0, data_mut = &mut self.0, shape = [_], python)]
struct Hidden(BufferMut<f32>);

#[pyfunction]
fn behind_expression(x: BufferMut<f32>) -> Hidden {
    Hidden(x)
}
