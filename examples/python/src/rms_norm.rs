//! The two kernels of a PyTorch operator: `y = x / sqrt(mean(x²) + eps)` over the last axis.

use dlpack_runtime::dlpack_function;
use num_traits::Float;

fn mean_product<T: Float>(left: &[T], right: &[T]) -> T {
    let sum = left.iter().zip(right).fold(T::zero(), |sum, (&a, &b)| sum + a * b);
    sum / T::from(left.len()).unwrap()
}

/// Divides each row by its root mean square.
#[dlpack_function(python, T = [f32, f64])]
pub fn rms_norm_forward<T: Float>(
    #[dlpack(shape = [..batch, d], copy)] x: &[T],
    eps: f64,
    #[dlpack(shape = [..batch, d], output)] y: &mut [T],
    d: usize,
) {
    for (x, y) in x.chunks(d.max(1)).zip(y.chunks_mut(d.max(1))) {
        let rms = (mean_product(x, x) + T::from(eps).unwrap()).sqrt();
        y.iter_mut().zip(x).for_each(|(y, &x)| *y = x / rms);
    }
}

/// The gradient of the input, from that of the output. Autograd often passes a broadcast or transposed
/// one, which `copy` packs.
#[dlpack_function(python, T = [f32, f64])]
pub fn rms_norm_backward<T: Float>(
    #[dlpack(shape = [..batch, d], copy)] grad: &[T],
    #[dlpack(shape = [..batch, d], copy)] x: &[T],
    eps: f64,
    #[dlpack(shape = [..batch, d], output)] dx: &mut [T],
    d: usize,
) {
    let width = d.max(1);
    for ((grad, x), dx) in grad.chunks(width).zip(x.chunks(width)).zip(dx.chunks_mut(width)) {
        let square = mean_product(x, x) + T::from(eps).unwrap();
        let (rms, along) = (square.sqrt(), mean_product(grad, x) / square);
        for ((dx, &grad), &x) in dx.iter_mut().zip(grad).zip(x) {
            *dx = (grad - x * along) / rms;
        }
    }
}
