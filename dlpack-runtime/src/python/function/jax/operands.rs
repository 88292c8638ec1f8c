//! The inputs of a traced call, as JAX takes them.

use alloc::string::String;
use alloc::vec::Vec;

use pyo3::prelude::*;

use super::is_tracer;
use super::refusals::unknown_dtype;
use crate::function::{Argument, Function, Parameter};
use crate::python::Framework;
use crate::python::function::outline::{Outline, number};
use crate::python::function::receipts::Receipts;
use crate::python::function::{Object, blame};
use crate::python::route::{Kind, Library};
use crate::tensor::ManagedTensor;
use crate::value::{DataType, Order};

/// JAX's own arrays and tracers pass as they are. Any other tensor becomes a constant of the program.
pub(super) struct Operands<'a, 'py> {
    /// One for each input, unless the caller left it out.
    pub(super) outlines: Vec<Option<Outline<'py>>>,
    arrays: Vec<Bound<'py, PyAny>>,
    receipts: Receipts<'a, 'py>,
}

impl<'a, 'py> Operands<'a, 'py> {
    pub(super) fn new(
        py: Python<'py>,
        function: &Function,
        tensors: &'a [Object<'a, 'py>],
        holds: &dyn Fn(DataType) -> bool,
    ) -> PyResult<Self> {
        let refusal = |error| PyErr::from(function.refusal(error));
        // The arguments drop first, and with them their claims: JAX may run the call at once.
        let mut receipts = Receipts::default();
        let (mut arguments, mut outlines) = (Vec::new(), Vec::new());
        for (parameter, &object) in function.first_instance()?.iter().zip(tensors) {
            let (argument, outline) = match object {
                Some(object) if is_jax(object)? => {
                    let outline = outline_of(function, parameter, object)?;
                    let stand_in = ManagedTensor::zeroed(outline.dtype, &[0])?;
                    (Argument::new(Some(stand_in), true), Some(outline))
                }
                Some(object) => {
                    let argument = receipts.import(object, parameter);
                    (argument.map_err(|error| blame(py, function, parameter, error))?, None)
                }
                None => (Argument::default(), None),
            };
            arguments.push(argument);
            outlines.push(outline);
        }

        let instance = function.choose_instance(&arguments, holds).map_err(refusal)?;
        let mut arrays = Vec::new();
        for (k, parameter) in function.instances[instance].iter().enumerate() {
            match (&outlines[k], &arguments[k].tensor) {
                (Some(_), _) => arrays.extend(tensors[k].cloned()),
                (None, Some(tensor)) => {
                    // It is cast now, before JAX can narrow it, and copied, as its owner may change it.
                    let cast = parameter.casts.and_then(|casts| casts.from(tensor.dtype()));
                    let copy = tensor.view().copy_as(cast, Order::RowMajor, 0);
                    let copy = copy.map_err(|error| refusal(parameter.blame(error)))?;
                    let shape = copy.shape().iter().map(|&size| number(py, size)).collect();
                    outlines[k] = Some(Outline { dtype: copy.dtype(), shape });
                    let array = Framework::NUMPY.wrap(py, copy);
                    arrays.push(array.map_err(|error| blame(py, function, parameter, error))?);
                }
                (None, None) => {}
            }
        }
        Ok(Self { outlines, arrays, receipts })
    }

    /// The arrays, once nothing can refuse the call. Each bare capsule is then used up.
    pub(super) fn take(&mut self) -> Vec<Bound<'py, PyAny>> {
        self.receipts.keep();
        core::mem::take(&mut self.arrays)
    }
}

fn is_jax(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(Kind::of(object)?.framework == Some(Library::Jax) || is_tracer(object)?)
}

fn outline_of<'py>(
    function: &Function,
    parameter: &Parameter,
    array: &Bound<'py, PyAny>,
) -> PyResult<Outline<'py>> {
    let name: String = array.getattr("dtype")?.str()?.extract()?;
    let dtype = name.parse().map_err(|_| function.refusal(unknown_dtype(parameter, &name)))?;
    Ok(Outline { dtype, shape: array.getattr("shape")?.extract()? })
}
