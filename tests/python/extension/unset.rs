//! An output whose type looks at its memory before the function does.

use dlpack_runtime::{FromDlpack, dlpack_function};
use pyo3::prelude::*;

#[derive(FromDlpack)]
#[dlpack(shape = [_], check = Self::is_blank)]
struct Blank<'a>(#[dlpack(data)] &'a mut [f32]);

impl Blank<'_> {
    fn is_blank(&self) -> Result<(), &'static str> {
        self.0.iter().all(|&x| x == 0.0).then_some(()).ok_or("it is not blank")
    }
}

#[dlpack_function(python)]
fn onto_blank(#[dlpack(shape = [n])] x: &[f32], #[dlpack(shape = [n], output)] out: Blank<'_>) {
    out.0.copy_from_slice(x);
}

crate::register!(onto_blank);
