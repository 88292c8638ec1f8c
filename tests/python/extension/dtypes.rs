//! Types that differ in which dtypes they take, and in whether they copy.

use dlpack_runtime::{Buffer, BufferMut, FromDlpack};
use pyo3::prelude::*;

crate::register!(which_variant);

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Copied(#[dlpack(data, copy)] Vec<f32>);

#[derive(FromDlpack)]
#[dlpack(python)]
enum Mixed {
    Copied(Copied),
    Shared(Buffer<f64>),
    Written(BufferMut<i32>),
}

#[pyfunction]
fn which_variant(x: Mixed) -> (&'static str, usize) {
    match x {
        Mixed::Copied(x) => ("copied", x.0.len()),
        Mixed::Shared(x) => ("shared", x.len()),
        Mixed::Written(x) => ("written", x.len()),
    }
}
