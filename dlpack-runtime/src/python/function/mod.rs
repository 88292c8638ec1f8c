//! Python as the host of a `#[dlpack_function]`: it imports the arguments, allocates what is missing,
//! releases the GIL for the run, and gives the results back in the caller's framework.

mod array;
mod devices;
mod general;
pub(crate) mod jax;
mod outline;
mod receipts;
mod symbols;
mod torch;
mod usual;
mod values;

use alloc::boxed::Box;
use alloc::format;
use alloc::vec::Vec;
use std::panic::resume_unwind;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

pub use self::array::{Array, Then};
use self::general::GeneralCall;
pub use self::torch::{Operator, Required, torch_op};
use self::usual::{Room, UsualCall};
pub use self::values::{Later, Passed, later, tuple};
use super::{Framework, errors};
use crate::function::{Arguments, CallError, Function, Parameter};
use crate::signature::Sizes;

/// What the caller passed for a parameter, unless it passed nothing.
type Object<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// One call from Python, whose arguments have passed the checks and whose outputs exist.
pub struct PythonCall<'a, 'py> {
    py: Python<'py>,
    function: &'static Function,
    /// Every argument that could have a framework, in the order of the parameters.
    objects: &'a [Object<'a, 'py>],
    way: Way<'a, 'py>,
}

enum Way<'a, 'py> {
    Usual(UsualCall<'a, 'py>),
    General(Box<GeneralCall<'a, 'py>>),
}

impl<'a, 'py> PythonCall<'a, 'py> {
    /// `tensors` has what was passed for each of the function's tensor parameters, and `sizes` has those
    /// that were passed as numbers.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn new<const N: usize>(
        py: Python<'py>,
        function: &'static Function,
        tensors: &'a [Object<'a, 'py>; N],
        objects: &'a [Object<'a, 'py>],
        sizes: &Sizes<'static>,
        room: &'a mut Room<'py, N>,
    ) -> PyResult<Self> {
        // An argument that is no tensor parameter might ask for the outputs in another framework.
        let usual = match function.takes_only_slices() && objects.len() == N {
            true => UsualCall::new(py, function, tensors, sizes, room)?,
            false => None,
        };
        let way = match usual {
            Some(call) => Way::Usual(call),
            None => Way::General(GeneralCall::new(py, function, tensors, objects, sizes)?),
        };
        Ok(Self { py, function, objects, way })
    }

    /// Runs `body` with the GIL released.
    #[inline]
    pub fn run<R: Send>(
        &mut self,
        body: impl FnOnce(Arguments<'_>) -> Result<R, CallError> + Send,
    ) -> PyResult<R> {
        let outcome = match &mut self.way {
            Way::Usual(call) => {
                let arguments = call.arguments();
                self.py.detach(|| body(arguments))
            }
            Way::General(call) => call.run(body)?,
        };
        let function = self.function;
        outcome.map_err(|error| raise(function, error))
    }

    /// The result of a function that returns nothing itself: `None`, its one output, or a tuple.
    #[inline]
    pub fn outputs(&mut self) -> PyResult<Bound<'py, PyAny>> {
        let parameters = match &self.way {
            Way::Usual(call) => call.parameters(),
            Way::General(call) => call.parameters(),
        };
        let (py, first) = (self.py, parameters.iter().take_while(|own| !own.is_output).count());
        let mut output = |k| {
            let array = match &mut self.way {
                Way::Usual(call) => call.take_array(k),
                Way::General(call) => call.output(k)?,
            };
            Ok(array.unwrap_or_else(|| py.None().into_bound(py)))
        };
        match parameters.len() - first {
            0 => Ok(py.None().into_bound(py)),
            1 => output(first),
            _ => {
                let outputs = (first..parameters.len()).map(output);
                Ok(PyTuple::new(py, outputs.collect::<PyResult<Vec<_>>>()?)?.into_any())
            }
        }
    }

    /// The result of a function that returns a value.
    pub fn give(self, value: Later<'_>) -> PyResult<Bound<'py, PyAny>> {
        let Self { py, objects, way, .. } = self;
        drop(way);
        value(py, &framework_of(objects)?)
    }
}

#[cold]
fn raise(function: &Function, error: CallError) -> PyErr {
    match error {
        CallError::Refused(error) => function.refusal(error).into(),
        CallError::Failed(text) => PyValueError::new_err(text),
        CallError::Host(error) => match error.downcast::<PyErr>() {
            Ok(error) => *error,
            Err(other) => PyValueError::new_err(format!("{other}")),
        },
        CallError::Panicked(payload) => resume_unwind(payload),
    }
}

#[inline]
fn framework_of(objects: &[Object<'_, '_>]) -> PyResult<Framework> {
    let found = objects.iter().flatten().find_map(|object| Framework::find(object).transpose());
    Ok(found.transpose()?.unwrap_or(Framework::NUMPY))
}

/// Names the parameter in an exception from its import.
#[cold]
fn blame(py: Python<'_>, function: &Function, parameter: &Parameter, error: PyErr) -> PyErr {
    errors::blame(py, &format!("cannot call {}: `{}`", function.name, parameter.name), error)
}
