//! The image type of the README, and a job for it.

use dlpack_runtime::python::{Arg, like};
use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};
use pyo3::prelude::*;

crate::register!(mirror_negative, mirror_negative_like);

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3], python)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

impl Image {
    fn mirror_negative(&self) -> Self {
        let rows = self.pixels.chunks(3 * self.width.max(1));
        let pixels = rows.flat_map(|row| row.chunks(3).rev().flatten()).map(|level| 255 - level);
        Self { pixels: pixels.collect::<Vec<_>>().into(), height: self.height, width: self.width }
    }
}

/// Gives the new image, then the addresses at which Rust saw the old one and made the new one.
#[pyfunction]
fn mirror_negative(image: Image) -> (Image, usize, usize) {
    let result = image.mirror_negative();
    let made_at = result.pixels.as_ptr().addr();
    (result, image.pixels.as_ptr().addr(), made_at)
}

#[pyfunction]
fn mirror_negative_like<'py>(image: Arg<'py, Image>) -> PyResult<Bound<'py, PyAny>> {
    like(&image, image.mirror_negative())
}
