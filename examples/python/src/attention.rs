//! Scaled dot-product attention over three dtypes, with any batch axes.

use dlpack_runtime::dlpack_function;
use half::bf16;
use num_traits::Float;

/// Weighs the values by how well each key matches a query. A query sees a key where `mask` is true.
#[dlpack_function(python, T = [f32, f64, bf16])]
#[expect(clippy::too_many_arguments, reason = "the caller passes only the tensors")]
pub fn attention<T: Float>(
    #[dlpack(shape = [..batch, l, e], copy)] query: &[T],
    #[dlpack(shape = [..batch, s, e], copy)] key: &[T],
    #[dlpack(shape = [..batch, s, v], copy)] value: &[T],
    #[dlpack(shape = [l, s], copy)] mask: Option<&[bool]>,
    #[dlpack(shape = [..batch, l, v], output)] out: &mut [T],
    l: usize,
    s: usize,
    e: usize,
    v: usize,
) {
    for (row, out) in out.chunks_mut(v.max(1)).enumerate() {
        let (keys, values) = (&key[row / l * s * e..][..s * e], &value[row / l * s * v..][..s * v]);
        let mask = mask.map(|mask| &mask[row % l * s..][..s]);
        attend(&query[row * e..][..e], keys, values, mask, out);
    }
}

/// The result for one query. The arithmetic is done in `f64`, so that `bf16` is rounded only once.
fn attend<T: Float>(query: &[T], keys: &[T], values: &[T], mask: Option<&[bool]>, out: &mut [T]) {
    let wide = |x: &T| x.to_f64().unwrap();
    let (e, v) = (query.len(), out.len());
    let score = |k: usize| {
        let dot: f64 = query.iter().zip(&keys[k * e..]).map(|(a, b)| wide(a) * wide(b)).sum();
        (k, dot / (e.max(1) as f64).sqrt())
    };
    let seen = (0..values.len() / v).filter(|&k| mask.is_none_or(|mask| mask[k]));
    let mut weights: Vec<(usize, f64)> = seen.map(score).collect();
    // A query that sees no key keeps the zeros with which an output starts.
    let Some(best) = weights.iter().map(|&(_, score)| score).reduce(f64::max) else { return };
    weights.iter_mut().for_each(|(_, score)| *score = (*score - best).exp());
    let total: f64 = weights.iter().map(|(_, weight)| weight).sum();
    for (column, out) in out.iter_mut().enumerate() {
        let sum: f64 =
            weights.iter().map(|&(k, weight)| weight * wide(&values[k * v + column])).sum();
        *out = T::from(sum / total).unwrap();
    }
}
