//! The two kernels of a PyTorch operator: `y = x / sqrt(mean(x²) + eps)` over the last axis.

use dlpack_runtime::python::Torch;
use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

/// Autograd often passes a broadcast or transposed gradient, which `copy` packs.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(check = Self::has_rows)]
pub struct Rows<T> {
    #[dlpack(data, copy)]
    values: Buffer<T>,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

/// The dtype picks the variant.
#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
pub enum Floats {
    F32(Rows<f32>),
    F64(Rows<f64>),
}

/// A float whose arithmetic is done in `f64`.
trait Float: Element + Into<f64> {
    fn narrow(value: f64) -> Self;
}

impl Float for f32 {
    fn narrow(value: f64) -> Self {
        value as Self
    }
}

impl Float for f64 {
    fn narrow(value: f64) -> Self {
        value
    }
}

impl<T> Rows<T> {
    fn has_rows(&self) -> Result<(), &'static str> {
        if self.shape.is_empty() { Err("expected at least one axis, got a scalar") } else { Ok(()) }
    }

    fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.values.chunks(self.shape.last().map_or(1, |&width| width.max(1)))
    }
}

fn mean_product<T: Float>(left: &[T], right: &[T]) -> f64 {
    left.iter().zip(right).map(|(&a, &b)| a.into() * b.into()).sum::<f64>() / left.len() as f64
}

fn forward<T: Float>(x: &Rows<T>, eps: f64) -> Rows<T> {
    let mut y = Vec::with_capacity(x.values.len());
    for x in x.rows() {
        let rms = (mean_product(x, x) + eps).sqrt();
        y.extend(x.iter().map(|&x| T::narrow(x.into() / rms)));
    }
    Rows { values: y.into(), shape: x.shape.clone() }
}

fn backward<T: Float>(grad: &Rows<T>, x: &Rows<T>, eps: f64) -> PyResult<Rows<T>> {
    if grad.shape != x.shape {
        let message = format!("expected `grad` to be {:?} like `x`, got {:?}", x.shape, grad.shape);
        return Err(PyValueError::new_err(message));
    }
    let mut dx = Vec::with_capacity(x.values.len());
    for (grad, x) in grad.rows().zip(x.rows()) {
        let square = mean_product(x, x) + eps;
        let (rms, along) = (square.sqrt(), mean_product(grad, x) / square);
        dx.extend(
            grad.iter().zip(x).map(|(&g, &x)| T::narrow((g.into() - x.into() * along) / rms)),
        );
    }
    Ok(Rows { values: dx.into(), shape: x.shape.clone() })
}

/// Divides each row by its root mean square.
#[pyfunction]
pub fn rms_norm_forward(py: Python<'_>, x: Floats, eps: f64) -> Torch<Floats> {
    Torch(py.detach(|| match &x {
        Floats::F32(x) => Floats::F32(forward(x, eps)),
        Floats::F64(x) => Floats::F64(forward(x, eps)),
    }))
}

/// The gradient of the input, from that of the output.
#[pyfunction]
pub fn rms_norm_backward(
    py: Python<'_>,
    grad: Floats,
    x: Floats,
    eps: f64,
) -> PyResult<Torch<Floats>> {
    let dx = py.detach(|| match (&grad, &x) {
        (Floats::F32(grad), Floats::F32(x)) => backward(grad, x, eps).map(Floats::F32),
        (Floats::F64(grad), Floats::F64(x)) => backward(grad, x, eps).map(Floats::F64),
        _ => Err(PyTypeError::new_err("expected `grad` to have the dtype of `x`")),
    });
    dx.map(Torch)
}
