//! The hidden steps of a function's entry, in orders that generated code never takes.

use dlpack_runtime::__private::python::{PythonCall, jax};
use dlpack_runtime::__private::{
    Axis, Function, Importable, Runner, Signature, Sizes, TensorParameter,
};
use pyo3::prelude::*;

const LIST: &Signature =
    &Signature::around(<&[f32] as Importable>::SIGNATURE).shape_list(&[Axis::Rest("all")]);

const FUNCTION: &Function = &Function {
    name: "by_hand",
    type_parameters: &[],
    instances: &[&[
        TensorParameter::new::<&[f32], _>("x", LIST, false),
        TensorParameter::new::<&mut [f32], _>("out", LIST, true),
    ]],
    doc: &[],
    help: "",
    passed: &[],
    scalars: &[],
    runner: Err("it is written by hand"),
};

/// Shows the new output to `look`, and only then tries to fill it with ones.
#[pyfunction]
fn output_before_run(x: &Bound<'_, PyAny>, look: &Bound<'_, PyAny>) -> PyResult<()> {
    let (tensors, mut room) = ([Some(x), None], Default::default());
    let mut call =
        PythonCall::new(x.py(), FUNCTION, &tensors, &tensors, &Sizes::new(""), &mut room)?;
    look.call1((call.outputs()?,))?;
    call.run(|mut arguments| {
        arguments.take::<&[f32], _>()?;
        arguments.take_output::<&mut [f32], _>()?.fill(1.0);
        Ok(())
    })
}

/// Starts a call on what `make` gives, and then in the same room one on `x`, whose output it gives.
#[pyfunction]
fn room_used_twice<'py>(
    make: &Bound<'py, PyAny>,
    x: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (mut room, sizes) = (Default::default(), Sizes::new(""));
    let mut start = |x: &Bound<'py, PyAny>| {
        let tensors = [Some(x), None];
        PythonCall::new(x.py(), FUNCTION, &tensors, &tensors, &sizes, &mut room)?.outputs()
    };
    start(&make.call0()?)?;
    start(x)
}

const INTEGERS: &Signature =
    &Signature::around(<&[i32] as Importable>::SIGNATURE).shape_list(&[Axis::Rest("")]);

/// Its first instance only reads `x`, and its second fills it with sevens.
const TWO_FACED: &Function = &Function {
    type_parameters: &[("T", 2)],
    instances: &[
        &[TensorParameter::new::<&[f32], _>("x", LIST, false)],
        &[TensorParameter::new::<&mut [i32], _>("x", INTEGERS, false)],
    ],
    runner: Ok(Runner {
        sizes: |_| Ok(Sizes::new("")),
        body: |_, mut arguments| {
            arguments.take::<&mut [i32], _>()?.fill(7);
            Ok(())
        },
    }),
    ..*FUNCTION
};

#[pyfunction]
fn trace_two_faced<'py>(x: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    static TARGET: jax::Target = jax::Target::new(TWO_FACED, "two_faced");
    jax::trace(x.py(), &TARGET, &[Some(x)], || Ok(Vec::new()))
}

crate::register!(output_before_run, room_used_twice, trace_two_faced);
