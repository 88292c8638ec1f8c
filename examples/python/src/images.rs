//! Image operations that return the caller's kind of array, or fill its `out`.

use dlpack_runtime::python::{Arg, like};
use dlpack_runtime::{Buffer, BufferMut, FromDlpack, IntoDlpack};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

type Rgb = [u8; 3];

/// `copy` lets a slice or a transpose in. A contiguous image is still shared.
#[derive(FromDlpack)]
#[dlpack(shape = [height, width, 3])]
pub struct Image {
    #[dlpack(data, copy)]
    pixels: Buffer<Rgb>,
    height: usize,
    width: usize,
}

/// A result. The shape field counts pixels, so `Canvas<Rgb>` has three axes and `Canvas<u8>` two.
#[derive(IntoDlpack, FromDlpack)]
pub struct Canvas<P> {
    #[dlpack(data)]
    pixels: BufferMut<P>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

/// Runs `paint` with the GIL released, on `out` or on a new array of the same kind as `image`.
fn render<'py, P: dlpack_runtime::Element + 'static>(
    image: &Arg<'py, Image>,
    out: Option<Arg<'py, Canvas<P>>>,
    paint: impl FnOnce(&Image, &mut [P]) + Send,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, input) = (Arg::object(image).py(), &**image);
    let shape = [input.height, input.width];
    let Some(mut out) = out else {
        // `zeroed` is aligned so that every framework shares the result.
        let mut pixels = BufferMut::try_zeroed(input.pixels.len())?;
        py.detach(|| paint(input, &mut pixels));
        return like(image, Canvas { pixels, shape });
    };
    if out.shape != shape {
        let got = out.shape;
        let message = format!("expected `out` to have {shape:?} pixels like `image`, got {got:?}");
        return Err(PyValueError::new_err(message));
    }
    let pixels = &mut *out.pixels;
    py.detach(|| paint(input, pixels));
    Ok(Arg::object(&out).clone())
}

/// The luma of an RGB image, by the weights of Rec. 709.
#[pyfunction]
#[pyo3(signature = (image, *, out = None))]
pub fn grayscale<'py>(
    image: Arg<'py, Image>,
    out: Option<Arg<'py, Canvas<u8>>>,
) -> PyResult<Bound<'py, PyAny>> {
    render(&image, out, |image, gray| {
        for (luma, pixel) in gray.iter_mut().zip(&image.pixels) {
            let [r, g, b] = pixel.map(u32::from);
            *luma = ((2126 * r + 7152 * g + 722 * b + 5000) / 10_000) as u8;
        }
    })
}

/// The mean of the square of pixels within `radius` of each. The edge repeats outwards.
#[pyfunction]
#[pyo3(signature = (image, radius = 1, *, out = None))]
pub fn blur<'py>(
    image: Arg<'py, Image>,
    radius: u8,
    out: Option<Arg<'py, Canvas<Rgb>>>,
) -> PyResult<Bound<'py, PyAny>> {
    render(&image, out, |image, blurred| box_blur(image, radius.into(), blurred))
}

fn box_blur(Image { pixels, height, width }: &Image, radius: usize, blurred: &mut [Rgb]) {
    if pixels.is_empty() {
        return;
    }
    let near = |centre: usize, len: usize| {
        (centre..=centre + 2 * radius).map(move |k| k.saturating_sub(radius).min(len - 1))
    };
    let area = (2 * radius as u32 + 1).pow(2);
    let mut columns = vec![[0_u32; 3]; *width];
    for (y, row) in blurred.chunks_mut(*width).enumerate() {
        columns.fill([0; 3]);
        for source in near(y, *height) {
            let values = pixels[source * width..][..*width].as_flattened();
            for (sum, &value) in columns.as_flattened_mut().iter_mut().zip(values) {
                *sum += u32::from(value);
            }
        }
        for (x, pixel) in row.iter_mut().enumerate() {
            *pixel = std::array::from_fn(|channel| {
                let sum: u32 = near(x, *width).map(|source| columns[source][channel]).sum();
                ((sum + area / 2) / area) as u8
            });
        }
    }
}
