//! One kernel and its gradient, written once for every host.

#![forbid(unsafe_code)]

use dlpack_runtime::{c_library, dlpack_function, tvm_library};
use num_traits::Float;

/// Divides each row by its root mean square, and multiplies it by `weight`.
#[dlpack_function(python, c, tvm, T = [f32, f64])]
pub fn rms_norm<T: Float>(
    #[dlpack(shape = [..batch, d], copy)] x: &[T],
    #[dlpack(shape = [d], copy)] weight: &[T],
    #[dlpack(default = 1e-6)] eps: f64,
    #[dlpack(shape = [..batch, d], output)] out: &mut [T],
    d: usize,
) {
    for (x, out) in x.chunks(d.max(1)).zip(out.chunks_mut(d.max(1))) {
        let scale = inverse_rms(x, eps);
        for k in 0..d {
            out[k] = x[k] * scale * weight[k];
        }
    }
}

/// The gradients of `x` and of `weight`, from `grad`, which is that of the result of `rms_norm`.
#[dlpack_function(python, c, tvm, T = [f32, f64])]
pub fn rms_norm_backward<T: Float>(
    #[dlpack(shape = [..batch, d], copy)] grad: &[T],
    #[dlpack(shape = [..batch, d], copy)] x: &[T],
    #[dlpack(shape = [d], copy)] weight: &[T],
    #[dlpack(default = 1e-6)] eps: f64,
    #[dlpack(shape = [..batch, d], output)] grad_x: &mut [T],
    #[dlpack(shape = [d], output)] grad_weight: &mut [T],
    d: usize,
) {
    let rows = grad.chunks(d.max(1)).zip(x.chunks(d.max(1)));
    grad_weight.fill(T::zero());
    for ((grad, x), grad_x) in rows.zip(grad_x.chunks_mut(d.max(1))) {
        let scale = inverse_rms(x, eps);
        let along = mean((0..d).map(|k| grad[k] * weight[k] * x[k])) * scale * scale;
        for k in 0..d {
            grad_x[k] = (grad[k] * weight[k] - x[k] * along) * scale;
            grad_weight[k] = grad_weight[k] + grad[k] * x[k] * scale;
        }
    }
}

fn inverse_rms<T: Float>(row: &[T], eps: f64) -> T {
    (mean(row.iter().map(|&x| x * x)) + T::from(eps).unwrap()).sqrt().recip()
}

fn mean<T: Float>(values: impl ExactSizeIterator<Item = T>) -> T {
    let count = T::from(values.len()).unwrap();
    values.fold(T::zero(), T::add) / count
}

c_library!(prefix = kernels, rms_norm, rms_norm_backward);
tvm_library!(rms_norm, rms_norm_backward);

#[cfg(feature = "python")]
#[pyo3::pymodule]
mod kernels {
    #[pymodule_export]
    use dlpack_runtime::python::torch_op;

    #[pymodule_export]
    use super::{rms_norm, rms_norm_backward};
}
