//! Records as arguments and results.

use dlpack_runtime::dlpack_function;
use dlpack_runtime::prelude::*;
use dlpack_runtime::python::{Arg, Jax, like};
use pyo3::prelude::*;

use crate::results::Counted;

crate::register!(
    record_addresses,
    record_echo,
    record_like,
    record_for_jax,
    record_of_wide_parts,
    record_model,
    record_apply,
    record_swap,
    record_copy
);

#[derive(IntoTensors, FromTensors)]
#[dlpack(python)]
struct Linear<T: Element> {
    #[dlpack(shape = [rows, columns])]
    weight: Buffer<T>,
    #[dlpack(shape = [rows])]
    bias: Option<Buffer<T>>,
    columns: usize,
}

impl Linear<f32> {
    fn addresses(&self) -> Vec<usize> {
        [&self.weight].into_iter().chain(&self.bias).map(|member| member.as_ptr().addr()).collect()
    }
}

#[pyfunction]
fn record_addresses(linear: Linear<f32>) -> Vec<usize> {
    linear.addresses()
}

#[pyfunction]
fn record_echo(linear: Linear<f32>) -> Linear<f32> {
    linear
}

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Owned<T>(#[dlpack(data)] Buffer<T>, Counted);

/// It has no `python`, which the wrappers do not need.
#[derive(IntoTensors)]
struct Made<T: Element> {
    #[dlpack(shape = [n])]
    sums: Owned<f32>,
    #[dlpack(shape = [n])]
    rows: Owned<T>,
}

fn owned<T: Element>(values: &[T]) -> Owned<T> {
    Owned(Buffer::copy_of(values), Counted::new())
}

/// The sum and the number of each row, in the caller's framework, and their addresses.
#[pyfunction]
fn record_like<'py>(linear: Arg<'py, Linear<f32>>) -> PyResult<(Bound<'py, PyAny>, [usize; 2])> {
    let sums = Vec::from_iter(linear.weight.chunks(linear.columns).map(|row| row.iter().sum()));
    let made =
        Made { sums: owned(&sums), rows: owned(&Vec::from_iter((0_i32..).take(sums.len()))) };
    let addresses = [made.sums.0.as_ptr().addr(), made.rows.0.as_ptr().addr()];
    Ok((like(&linear, made)?, addresses))
}

/// A function of shapes takes a record as a value, and returns one in the framework of `x`.
#[dlpack_function(python)]
fn record_apply(#[dlpack(shape = [_])] x: &[f32], linear: Linear<f32>) -> (Made<i32>, usize) {
    let sum = linear.weight.iter().zip(x).map(|(weight, x)| weight * x).sum();
    (Made { sums: owned(&[sum]), rows: owned(&[0]) }, linear.columns)
}

#[pyfunction]
fn record_for_jax(rows: Vec<i64>) -> Jax<Made<i64>> {
    Jax(Made { sums: owned(&[1.0]), rows: owned(&rows) })
}

#[derive(IntoTensors)]
struct Parts {
    #[dlpack(nested)]
    parts: Vec<Made<i64>>,
}

#[pyfunction]
fn record_of_wide_parts(count: usize) -> Jax<Parts> {
    Jax(Parts { parts: Vec::from_iter((0..count).map(|_| record_for_jax(vec![1]).0)) })
}

#[derive(IntoTensors, FromTensors)]
#[dlpack(python, deny_unknown)]
struct Model {
    #[dlpack(nested, rename = "encoder.layers")]
    layers: Vec<Linear<f32>>,
    #[dlpack(nested)]
    head: Option<Linear<f32>>,
}

#[pyfunction]
fn record_model(model: Model) -> Model {
    model
}

#[derive(FromTensors)]
#[dlpack(python)]
struct Written {
    #[dlpack(shape = [n])]
    a: BufferMut<f32>,
    #[dlpack(shape = [n])]
    b: BufferMut<f32>,
}

#[pyfunction]
fn record_swap(mut pair: Written) {
    pair.a.swap_with_slice(&mut pair.b);
}

#[derive(FromTensors)]
#[dlpack(python)]
struct Copied {
    #[dlpack(shape = [..], copy)]
    a: Option<Vec<f32>>,
    #[dlpack(shape = [..], cast)]
    b: Option<Buffer<f32>>,
}

/// The last element of each member.
#[pyfunction]
fn record_copy(copied: Copied) -> [Option<f32>; 2] {
    [copied.a.as_deref(), copied.b.as_deref()].map(|member| member?.last().copied())
}
