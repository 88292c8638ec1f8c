//! Python as the host of a `#[dlpack_function]`: it imports the arguments, allocates what is missing,
//! releases the GIL for the run, and gives the results back in the caller's framework.

mod array;
mod devices;
pub(crate) mod jax;
mod outline;
mod symbols;
mod torch;
mod values;

use alloc::format;
use alloc::vec::Vec;
use std::panic::resume_unwind;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyComplex, PyFloat, PyInt, PyList, PyTuple};

pub use self::array::{Array, Then};
pub use self::torch::{Operator, Required, torch_op};
pub use self::values::{Later, Passed, later, tuple};
use super::import::{Receipt, import_tensor};
use super::once::remember;
use super::route::{Kind, Library};
use super::{Framework, errors};
use crate::error::{Error, error};
use crate::function::{Argument, Arguments, Call, CallError, Function, Parameter};
use crate::signature::Sizes;
use crate::value::DataType;

/// What the caller passed for a parameter, unless it passed nothing.
type Object<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// One call from Python, whose arguments have passed the checks and whose outputs exist.
pub struct PythonCall<'a, 'py> {
    py: Python<'py>,
    function: &'static Function,
    call: Call,
    imports: Imports<'a, 'py>,
    /// Every argument that could have a framework, in the order of the parameters.
    objects: &'a [Object<'a, 'py>],
    /// The outputs that a framework allocated, by their places among the tensors.
    allocated: Vec<(usize, Bound<'py, PyAny>)>,
}

/// The tensors of a call. If it is refused, each bare capsule among them can be used again.
struct Imports<'a, 'py> {
    objects: &'a [Object<'a, 'py>],
    arguments: Vec<Argument>,
    receipts: Vec<(&'a Bound<'py, PyAny>, Receipt)>,
}

impl Drop for Imports<'_, '_> {
    fn drop(&mut self) {
        self.arguments.clear();
        self.receipts.drain(..).for_each(|(capsule, receipt)| receipt.give_back(capsule));
    }
}

impl<'a, 'py> PythonCall<'a, 'py> {
    /// `tensors` has what was passed for each of the function's tensor parameters.
    pub fn new(
        py: Python<'py>,
        function: &'static Function,
        tensors: &'a [Object<'a, 'py>],
        objects: &'a [Object<'a, 'py>],
        sizes: Sizes<'static>,
    ) -> PyResult<Self> {
        let parameters = function.first_instance()?;
        let arguments = Vec::with_capacity(parameters.len());
        let mut imports = Imports { objects: tensors, arguments, receipts: Vec::new() };
        for (k, parameter) in parameters.iter().enumerate() {
            let argument = match tensors.get(k).copied().flatten() {
                Some(object) => imports
                    .import(object, parameter)
                    .map_err(|error| blame(py, function, parameter, error))?,
                None => Argument::default(),
            };
            imports.arguments.push(argument);
        }
        let allocates = |(parameter, argument): (&Parameter, &Argument)| {
            parameter.is_output && argument.tensor.is_none()
        };
        let framework = match parameters.iter().zip(&imports.arguments).any(allocates) {
            true => framework_of(objects)?,
            false => Framework::NUMPY,
        };
        let is_wide_kept = framework.keeps(py, DataType::I64)?;
        let holds = |dtype: DataType| is_wide_kept || !dtype.is_64_bit();
        let call = Call::new(function, &imports.arguments, sizes, &holds)
            .map_err(|error| function.refusal(error))?;
        let mut this = Self { py, function, call, imports, objects, allocated: Vec::new() };
        this.follow_the_callers_stream()?;
        this.allocate_outputs(&holds)?;
        Ok(this)
    }

    /// Runs `body` with the GIL released.
    pub fn run<R: Send>(
        &mut self,
        body: impl FnOnce(Arguments<'_>) -> Result<R, CallError> + Send,
    ) -> PyResult<R> {
        let (call, arguments) = (&self.call, &mut self.imports.arguments);
        let outcome = self.py.detach(|| call.run(arguments, body));
        if !matches!(outcome, Err(CallError::Refused(_))) {
            self.imports.receipts.clear();
            self.raise_versions()?;
        }
        outcome.map_err(|error| match error {
            CallError::Refused(error) => self.function.refusal(error).into(),
            CallError::Failed(text) => PyValueError::new_err(text),
            CallError::Host(error) => match error.downcast::<PyErr>() {
                Ok(error) => *error,
                Err(other) => PyValueError::new_err(format!("{other}")),
            },
            CallError::Panicked(payload) => resume_unwind(payload),
        })
    }

    /// The result of a function that returns nothing itself: `None`, its one output, or a tuple.
    pub fn outputs(mut self) -> PyResult<Bound<'py, PyAny>> {
        let (py, mut outputs) = (self.py, Vec::new());
        for (k, _) in
            self.call.parameters().iter().enumerate().filter(|(_, parameter)| parameter.is_output)
        {
            let allocated =
                self.allocated.iter().find(|(index, _)| *index == k).map(|(_, object)| object);
            let object = self.imports.objects.get(k).copied().flatten().or(allocated);
            match (object, self.imports.arguments[k].tensor.take()) {
                (Some(object), _) => outputs.push(object.clone()),
                (None, Some(tensor)) => outputs.push(framework_of(self.objects)?.wrap(py, tensor)?),
                (None, None) => {}
            }
        }
        match outputs.len() {
            0 | 1 => Ok(outputs.pop().unwrap_or_else(|| py.None().into_bound(py))),
            _ => Ok(PyTuple::new(py, outputs)?.into_any()),
        }
    }

    /// The result of a function that returns a value.
    pub fn give(self, value: Later<'_>) -> PyResult<Bound<'py, PyAny>> {
        let Self { py, objects, imports, .. } = self;
        drop(imports);
        value(py, &framework_of(objects)?)
    }

    fn allocate_outputs(&mut self, holds: &dyn Fn(DataType) -> bool) -> PyResult<()> {
        let (py, function) = (self.py, self.function);
        let refusal = |error: Error| PyErr::from(function.refusal(error));
        for output in self.call.missing_outputs(&self.imports.arguments).map_err(refusal)? {
            let (parameter, dtype) = (output.parameter, output.dtype);
            if !holds(dtype) {
                let error =
                    error!(DataType, "JAX would narrow this {dtype} output: set `jax_enable_x64`");
                return Err(refusal(parameter.blame(error)));
            }
            self.imports.arguments[output.index] =
                match output.beside.and_then(|k| self.imports.objects[k]) {
                    None => output.allocate().map_err(refusal)?,
                    Some(neighbour) => {
                        let allocate = || -> PyResult<_> {
                            let object = devices::empty_beside(neighbour, dtype, &output.shape)?;
                            Ok((import_tensor(&object, parameter.signature, &mut None)?, object))
                        };
                        let (tensor, object) =
                            allocate().map_err(|error| blame(py, function, parameter, error))?;
                        self.allocated.push((output.index, object));
                        self.call.supply(&output, tensor).map_err(refusal)?
                    }
                };
        }
        Ok(())
    }

    /// Every other tensor on its device will be made ready on the stream of this one.
    fn follow_the_callers_stream(&mut self) -> PyResult<()> {
        let Some(k) = self.call.on_device() else { return Ok(()) };
        match (self.imports.objects[k], &mut self.imports.arguments[k].tensor) {
            (Some(object), Some(tensor)) => devices::use_current_stream(object, tensor),
            _ => Ok(()),
        }
    }

    /// Tells PyTorch of the tensors that may have been written, so that autograd refuses a backward
    /// pass that needs their old values.
    fn raise_versions(&self) -> PyResult<()> {
        static INCREMENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = self.py;
        for (parameter, object) in self.call.parameters().iter().zip(self.imports.objects) {
            let Some(object) = object.filter(|_| parameter.is_written) else { continue };
            if Kind::of(object)?.framework == Some(Library::Torch) {
                let find = || {
                    Ok(py.import("torch.autograd.graph")?.getattr("increment_version")?.unbind())
                };
                remember(py, &INCREMENT, find)?.call1(py, (object,))?;
            }
        }
        Ok(())
    }
}

impl<'a, 'py> Imports<'a, 'py> {
    #[inline]
    fn import(
        &mut self,
        object: &'a Bound<'py, PyAny>,
        parameter: &Parameter,
    ) -> PyResult<Argument> {
        let mut receipt = None;
        let tensor = import_tensor(object, parameter.signature, &mut receipt);
        self.receipts.extend(receipt.map(|receipt| (object, receipt)));
        Ok(Argument::new(Some(tensor?), !parameter.signature.casts || !is_plain_numbers(object)))
    }
}

/// Whether it is a list or a number, whose dtype is NumPy's guess and not its caller's choice.
fn is_plain_numbers(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyList>()
        || object.is_instance_of::<PyTuple>()
        || object.is_instance_of::<PyInt>()
        || object.is_exact_instance_of::<PyFloat>()
        || object.is_exact_instance_of::<PyComplex>()
}

fn framework_of(objects: &[Object<'_, '_>]) -> PyResult<Framework> {
    let found = objects.iter().flatten().find_map(|object| Framework::find(object).transpose());
    Ok(found.transpose()?.unwrap_or(Framework::NUMPY))
}

/// Names the parameter in an exception from its import.
#[cold]
fn blame(py: Python<'_>, function: &Function, parameter: &Parameter, error: PyErr) -> PyErr {
    errors::blame(py, &format!("cannot call {}: `{}`", function.name, parameter.name), error)
}
