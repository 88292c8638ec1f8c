//! A call whose tensors have dtypes and shapes but no memory, as while JAX or PyTorch traces.

use alloc::vec::Vec;
use core::ptr;

use pyo3::prelude::*;
use pyo3::types::PyInt;

use super::symbols::{Agree, Symbols};
use crate::error::{Error, error};
use crate::function::{Argument, Function, Parameter};
use crate::signature::Sizes;
use crate::tensor::{Address, Descriptor, ManagedTensor};
use crate::value::{DataType, Device, Layout};

/// What a framework knows of a tensor while it traces.
pub(super) struct Outline<'py> {
    pub(super) dtype: DataType,
    /// Each size is an `int`, or a symbol that does arithmetic.
    pub(super) shape: Vec<Bound<'py, PyAny>>,
}

/// Chooses the dtypes, checks the shapes, and works out the outputs, as an eager call does. Where no size
/// is a symbol, a refusal has that call's words too.
///
/// `inputs` has an entry for each tensor that is not an output. `sizes` has those that the caller passed
/// as numbers, and `symbolic` overrides those that it passed as symbols. `holds` says which dtypes an output
/// can have, and `agree` compares two sizes.
pub(super) fn infer<'py>(
    py: Python<'py>,
    function: &Function,
    inputs: &[Option<Outline<'py>>],
    mut sizes: Sizes<'static>,
    symbolic: &[(&'static str, Vec<Bound<'py, PyAny>>)],
    holds: &dyn Fn(DataType) -> bool,
    agree: Agree<'_, 'py>,
) -> PyResult<Vec<Outline<'py>>> {
    let refusal = |error| PyErr::from(function.refusal(error));
    let parameters = choose_instance(function, inputs, holds).map_err(refusal)?;
    let present =
        parameters.iter().zip(inputs).filter_map(|(own, input)| Some((own, input.as_ref()?)));
    let outputs = parameters.iter().filter(|parameter| parameter.is_output);

    let mut every_size = inputs.iter().flatten().flat_map(|input| &input.shape);
    let are_numbers = symbolic.is_empty() && every_size.all(|size| size.is_instance_of::<PyInt>());
    let shapes: Vec<Option<Vec<_>>> = if are_numbers {
        for (parameter, input) in present {
            let shape = input.shape.iter().map(|size| size.extract());
            let shape = shape.collect::<PyResult<Vec<i64>>>()?;
            check(parameter, input.dtype, &shape)
                .map_err(|error| refusal(parameter.blame(error)))?;
            sizes.bind(parameter.name, parameter.signature, &shape).map_err(refusal)?;
        }
        sizes.finish().map_err(refusal)?;
        let shape_of = |output: &Parameter| {
            let shape = sizes.shape_of(output.name, output.signature).map_err(refusal)?;
            Ok(shape.map(|shape| shape.iter().map(|&size| number(py, size)).collect()))
        };
        outputs.clone().map(shape_of).collect::<PyResult<_>>()?
    } else {
        let mut symbols = Symbols::new(py, function, &sizes, agree);
        symbolic.iter().for_each(|(name, sizes)| symbols.pass(name, sizes));
        present.into_iter().try_for_each(|(parameter, input)| symbols.bind(parameter, input))?;
        symbols.finish()?;
        outputs.clone().map(|output| symbols.shape_of(output)).collect::<PyResult<_>>()?
    };

    let outline = |(output, shape): (&Parameter, _)| {
        match (output.signature.dtype, shape) {
        (Some(dtype), Some(shape)) => Ok(Outline { dtype, shape }),
        _ => Err(refusal(output.blame(error!(
            Shape,
            "nothing gives its dtype and shape, which a traced call needs: pass the arguments that do, or make an eager call"
        )))),
    }
    };
    outputs.zip(shapes).map(outline).collect()
}

/// A size as an `int`.
pub(super) fn number(py: Python<'_>, size: i64) -> Bound<'_, PyAny> {
    PyInt::new(py, size).into_any()
}

/// Only dtypes decide, so an empty tensor stands for each input.
fn choose_instance(
    function: &Function,
    inputs: &[Option<Outline<'_>>],
    holds: &dyn Fn(DataType) -> bool,
) -> Result<&'static [Parameter], Error> {
    let stand_in = |k: usize| {
        let input = inputs.get(k).and_then(Option::as_ref);
        let tensor = input.map(|input| ManagedTensor::zeroed(input.dtype, &[0])).transpose()?;
        Ok(Argument::new(tensor, true))
    };
    let arguments = (0..function.first_instance()?.len()).map(stand_in);
    let arguments = arguments.collect::<Result<Vec<_>, Error>>()?;
    Ok(function.instances[function.choose_instance(&arguments, holds)?])
}

/// What a parameter demands of the dtype and the shape. The device is the host's to check.
fn check(parameter: &Parameter, dtype: DataType, shape: &[i64]) -> Result<(), Error> {
    let signature = parameter.signature;
    let device = signature.device.map_or(Device::CPU, |kind| Device::new(kind, 0));
    let nowhere = Address::at(ptr::dangling_mut());
    signature.check(&Descriptor::new(nowhere, device, dtype, Layout::row_major(shape)?)?, &mut [])
}
