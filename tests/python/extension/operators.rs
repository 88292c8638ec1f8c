//! What only the tests of PyTorch's operators need.

use dlpack_runtime::dlpack_function;
use dlpack_runtime::python::torch_op;
use pyo3::prelude::*;

/// `x * scale + bias`, with a parameter of each kind that a schema has a default for.
#[dlpack_function(python)]
fn rescale(
    #[dlpack(shape = [..batch, d], copy)] x: &[f32],
    #[dlpack(shape = [d])] bias: Option<&[f32]>,
    #[dlpack(default = f32::INFINITY)] limit: f32,
    #[dlpack(default = 2)] scale: u8,
    #[dlpack(default = false)] negate: bool,
    #[dlpack(shape = [..batch, d], output)] out: &mut [f32],
    d: usize,
) {
    for (k, (out, x)) in out.iter_mut().zip(x).enumerate() {
        let value = (x * f32::from(scale) + bias.map_or(0.0, |bias| bias[k % d])).min(limit);
        *out = if negate { -value } else { value };
    }
}

/// Writes the address of each tensor into the output.
#[dlpack_function(python)]
fn addresses_of(
    #[dlpack(shape = [..])] read: &[f32],
    #[dlpack(shape = [..])] written: Option<&mut [f32]>,
    #[dlpack(shape = [3], output)] out: &mut [i64],
) {
    let written = written.map_or(0, |written| written.as_ptr().addr());
    let addresses = [read.as_ptr().addr(), written, out.as_ptr().addr()];
    out.copy_from_slice(&addresses.map(|address| address as i64));
}

/// Python's own parser takes neither this name nor, with no care, this default.
#[dlpack_function(python)]
fn shrink(
    #[dlpack(shape = [..])] x: &mut [f32],
    lambda: f32,
    #[dlpack(default = "it's (a, \"b\", c)")] note: &str,
) {
    assert_eq!(note, "it's (a, \"b\", c)");
    x.iter_mut().for_each(|x| *x *= lambda);
}

crate::register!(torch_op, rescale, addresses_of, shrink);
