//! Functions as library authors have them, each bound by `#[dlpack_function]`.

use dlpack_runtime::{IntoDlpack, dlpack_function};
use half::bf16;
use num_traits::{AsPrimitive, Float};
use pyo3::prelude::*;

/// Divides each row by its root mean square.
#[dlpack_function(python, c, T = [f32, f64])]
fn rms_norm<T: Float>(
    #[dlpack(shape = [..batch, d], copy)] x: &[T],
    #[dlpack(shape = [d])] weight: &[T],
    #[dlpack(default = 1e-6)] eps: f64,
    #[dlpack(shape = [..batch, d], output)] out: &mut [T],
    d: usize,
) {
    for (x, out) in x.chunks(d.max(1)).zip(out.chunks_mut(d.max(1))) {
        let mean = x.iter().fold(T::zero(), |sum, &x| sum + x * x) / T::from(d).unwrap();
        let scale = (mean + T::from(eps).unwrap()).sqrt().recip();
        for ((out, &x), &weight) in out.iter_mut().zip(x).zip(weight) {
            *out = x * scale * weight;
        }
    }
}

dlpack_runtime::c_library!(prefix = probe, rms_norm);

/// Non-maximum suppression: the indices of the boxes that no better box covers.
#[dlpack_function(python)]
fn nms(
    #[dlpack(shape = [n, 4])] boxes: &[[f32; 4]],
    #[dlpack(shape = [n])] scores: &[f32],
    threshold: f32,
) -> Vec<i32> {
    let area =
        |[left, top, right, bottom]: [f32; 4]| (right - left).max(0.0) * (bottom - top).max(0.0);
    let overlap = |a: [f32; 4], b: [f32; 4]| {
        let both = area([a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]);
        both / (area(a) + area(b) - both)
    };
    let mut kept: Vec<i32> = Vec::new();
    for k in descending(scores) {
        if kept.iter().all(|&other| overlap(boxes[k], boxes[other as usize]) <= threshold) {
            kept.push(k as i32);
        }
    }
    kept
}

fn descending<T: PartialOrd>(values: &[T]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].partial_cmp(&values[a]).unwrap());
    order
}

#[dlpack_function(python, T = [f32, f64], I = [i64, i32])]
fn top_k<T: Float, I: Copy + 'static>(
    #[dlpack(shape = [..batch, n], copy)] x: &[T],
    k: usize,
    #[dlpack(shape = [..batch, k], output)] values: &mut [T],
    #[dlpack(shape = [..batch, k], output)] indices: &mut [I],
    n: usize,
) -> Result<(), String>
where
    usize: AsPrimitive<I>,
{
    if k > n {
        return Err(format!("k = {k} is more than the {n} values of a row"));
    }
    let rows = values.chunks_mut(k.max(1)).zip(indices.chunks_mut(k.max(1)));
    for (x, (values, indices)) in x.chunks(n.max(1)).zip(rows) {
        for (rank, index) in descending(x).into_iter().take(k).enumerate() {
            (values[rank], indices[rank]) = (x[index], index.as_());
        }
    }
    Ok(())
}

#[dlpack_function(python)]
fn resize(
    #[dlpack(shape = [height, width, 3])] image: &[[u8; 3]],
    size: [usize; 2],
    #[dlpack(default = "floor")] rounding: &str,
    #[dlpack(shape = [..size, 3], output)] out: &mut [[u8; 3]],
    height: usize,
    width: usize,
) -> Result<(), String> {
    let half = match rounding {
        "floor" => 0,
        "centre" => 1,
        other => return Err(format!("unknown rounding {other:?}")),
    };
    let source = |k: usize, new: usize, old: usize| (2 * k + half) * old / (2 * new);
    for (k, pixel) in out.iter_mut().enumerate() {
        let (row, column) =
            (source(k / size[1], size[0], height), source(k % size[1], size[1], width));
        *pixel = image[row * width + column];
    }
    Ok(())
}

/// One step of gradient descent with momentum, on weights that may be wider than their gradients.
#[dlpack_function(python, W = [f32, f64], G = [f32, bf16])]
fn sgd_step<W: Float, G: Float>(
    #[dlpack(shape = [..axes])] weights: &mut [W],
    #[dlpack(shape = [..axes])] velocity: &mut [W],
    #[dlpack(shape = [..axes], copy)] gradient: &[G],
    rate: f64,
    #[dlpack(default = 0.5)] momentum: f64,
) {
    for ((weight, velocity), &gradient) in weights.iter_mut().zip(velocity).zip(gradient) {
        *velocity = *velocity * W::from(momentum).unwrap() + W::from(gradient).unwrap();
        *weight = *weight - *velocity * W::from(rate).unwrap();
    }
}

#[dlpack_function(python)]
fn swiglu(
    #[dlpack(shape = [..batch, 2 * d])] x: &[f32],
    #[dlpack(shape = [..batch, d], output)] out: &mut [f32],
    d: usize,
) {
    for (x, out) in x.chunks(2 * d.max(1)).zip(out.chunks_mut(d.max(1))) {
        for ((out, gate), value) in out.iter_mut().zip(&x[..d]).zip(&x[d..]) {
            *out = gate / (1.0 + (-gate).exp()) * value;
        }
    }
}

#[pyclass]
#[derive(Clone, IntoDlpack)]
#[dlpack(shape = [_, d])]
struct Points {
    #[dlpack(data)]
    coordinates: Vec<f32>,
    d: usize,
}

/// An index of points, searched by brute force.
#[pyclass]
struct Neighbours(Points);

#[dlpack_function(python, T = [f32, f64])]
#[pymethods]
impl Neighbours {
    #[new]
    fn new(#[dlpack(shape = [_, d], cast)] points: &[f32], d: usize) -> Self {
        Self(Points { coordinates: points.into(), d })
    }

    fn __len__(&self) -> usize {
        self.0.coordinates.len() / self.0.d
    }

    /// Adds points, and returns them all.
    fn add(
        &mut self,
        #[dlpack(shape = [_, d], cast)] points: &[f32],
        d: usize,
    ) -> Result<Points, String> {
        self.check(d)?;
        self.0.coordinates.extend(points);
        Ok(self.0.clone())
    }

    /// The `k` nearest points to each query.
    #[pyo3(name = "query")]
    fn nearest<T: Float>(
        &self,
        #[dlpack(shape = [m, d], copy)] queries: &[T],
        #[dlpack(default = 1)] k: usize,
        #[dlpack(shape = [m, k], output)] indices: &mut [i32],
        d: usize,
    ) -> Result<(), String> {
        self.check(d)?;
        for (query, indices) in queries.chunks(d).zip(indices.chunks_mut(k.max(1))) {
            let query: Vec<f32> = query.iter().map(|x| x.to_f32().unwrap()).collect();
            let points = self.0.coordinates.chunks(d);
            let nearness: Vec<f32> = points.map(|point| -Self::distance(point, &query)).collect();
            indices.iter_mut().zip(descending(&nearness)).for_each(|(slot, k)| *slot = k as i32);
        }
        Ok(())
    }

    #[staticmethod]
    fn distance(#[dlpack(shape = [d])] a: &[f32], #[dlpack(shape = [d])] b: &[f32]) -> f32 {
        a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
    }
}

impl Neighbours {
    fn check(&self, d: usize) -> Result<(), String> {
        let own = self.0.d;
        if d == own {
            Ok(())
        } else {
            Err(format!("expected points of {own} coordinates, got {d}"))
        }
    }
}

crate::register!(rms_norm, nms, top_k, resize, sgd_step, swiglu; Neighbours);
