//! A call from Python on any tensors: their imports, the outputs that it needs, and the caller's stream.

use alloc::boxed::Box;
use alloc::vec::Vec;

use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::receipts::Receipts;
use super::{Object, blame, devices, framework_of};
use crate::error::{Error, error};
use crate::function::{Argument, Arguments, Call, CallError, Function, Parameter};
use crate::python::Framework;
use crate::python::import::import_tensor;
use crate::python::once::remember;
use crate::python::route::{Kind, Library};
use crate::signature::Sizes;
use crate::value::DataType;

/// A call whose arguments have passed the checks and whose outputs exist.
pub(super) struct GeneralCall<'a, 'py> {
    py: Python<'py>,
    function: &'static Function,
    call: Call,
    /// What was passed for each tensor parameter.
    passed: &'a [Object<'a, 'py>],
    // The tensors drop before their receipts do.
    arguments: Vec<Argument>,
    receipts: Receipts<'a, 'py>,
    /// That of the outputs, if any had to be allocated.
    framework: Framework,
    /// The outputs that a framework allocated, by their places among the tensors.
    allocated: Vec<(usize, Bound<'py, PyAny>)>,
}

impl<'a, 'py> GeneralCall<'a, 'py> {
    /// The arguments are as for [`PythonCall::new`](super::PythonCall::new).
    pub(super) fn new(
        py: Python<'py>,
        function: &'static Function,
        passed: &'a [Object<'a, 'py>],
        objects: &[Object<'_, 'py>],
        sizes: &Sizes<'static>,
    ) -> PyResult<Box<Self>> {
        let (parameters, mut receipts) = (function.first_instance()?, Receipts::default());
        let (mut arguments, mut allocates) = (Vec::with_capacity(parameters.len()), false);
        for (k, parameter) in parameters.iter().enumerate() {
            allocates |= parameter.is_output && passed[k].is_none();
            arguments.push(match passed[k] {
                Some(object) => receipts
                    .import(object, parameter)
                    .map_err(|error| blame(py, function, parameter, error))?,
                None => Argument::default(),
            });
        }
        let framework = if allocates { framework_of(objects)? } else { Framework::NUMPY };
        let is_wide_kept = framework.keeps(py, DataType::I64)?;
        let holds = |dtype: DataType| is_wide_kept || !dtype.is_64_bit();
        let call = Call::new(function, &arguments, sizes.clone(), &holds)
            .map_err(|error| function.refusal(error))?;
        let allocated = Vec::new();
        let mut this = Box::new(Self {
            py,
            function,
            call,
            passed,
            arguments,
            receipts,
            framework,
            allocated,
        });
        this.follow_the_callers_stream()?;
        for (k, parameter) in this.parameters().iter().enumerate() {
            if parameter.is_output && passed[k].is_none() {
                this.allocate(k, parameter, holds)?;
            }
        }
        Ok(this)
    }

    pub(super) fn parameters(&self) -> &'static [Parameter] {
        self.call.parameters()
    }

    /// Runs `body` with the GIL released. The outer error is from telling PyTorch what was written.
    #[inline(never)]
    pub(super) fn run<R: Send>(
        &mut self,
        body: impl FnOnce(Arguments<'_>) -> Result<R, CallError> + Send,
    ) -> PyResult<Result<R, CallError>> {
        let (call, arguments) = (&self.call, &mut self.arguments);
        let outcome = self.py.detach(|| call.run(arguments, body));
        if !matches!(outcome, Err(CallError::Refused(_))) {
            self.receipts.keep();
            self.raise_versions()?;
        }
        Ok(outcome)
    }

    /// The array of the output at `k`.
    pub(super) fn output(&mut self, k: usize) -> PyResult<Option<Bound<'py, PyAny>>> {
        let allocated = self.allocated.iter().find(|(index, _)| *index == k);
        if let Some(object) = self.passed[k].or(allocated.map(|(_, object)| object)) {
            return Ok(Some(object.clone()));
        }
        let tensor = self.arguments[k].tensor.take();
        tensor.map(|tensor| self.framework.wrap(self.py, tensor)).transpose()
    }

    /// Allocates the output at `k`, which the caller has left out.
    fn allocate(
        &mut self,
        k: usize,
        parameter: &'static Parameter,
        holds: impl Fn(DataType) -> bool,
    ) -> PyResult<()> {
        let (py, function) = (self.py, self.function);
        let refusal = |error: Error| PyErr::from(function.refusal(error));
        let output = self.call.output(parameter).map_err(refusal)?;
        let dtype = output.dtype;
        if !holds(dtype) {
            let error =
                error!(DataType, "JAX would narrow this {dtype} output: set `jax_enable_x64`");
            return Err(refusal(parameter.blame(error)));
        }
        let Some(neighbour) = output.beside.and_then(|beside| self.passed[beside]) else {
            return output.allocate(&mut self.arguments[k]).map_err(refusal);
        };
        let allocate = || -> PyResult<_> {
            let object = devices::empty_beside(neighbour, dtype, &output.shape)?;
            Ok((import_tensor(&object, parameter.signature, &mut None)?, object))
        };
        let (tensor, object) = allocate().map_err(|error| blame(py, function, parameter, error))?;
        self.allocated.push((k, object));
        self.arguments[k] = self.call.supply(&output, tensor).map_err(refusal)?;
        Ok(())
    }

    /// Every other tensor on its device will be made ready on the stream of this one.
    fn follow_the_callers_stream(&mut self) -> PyResult<()> {
        let Some(k) = self.call.on_device() else { return Ok(()) };
        match (self.passed[k], &mut self.arguments[k].tensor) {
            (Some(object), Some(tensor)) => devices::use_current_stream(object, tensor),
            _ => Ok(()),
        }
    }

    /// Tells PyTorch of the tensors that may have been written, so that autograd refuses a backward
    /// pass that needs their old values.
    fn raise_versions(&self) -> PyResult<()> {
        static INCREMENT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let py = self.py;
        for (k, parameter) in self.call.parameters().iter().enumerate() {
            let Some(object) = self.passed[k].filter(|_| parameter.is_written) else {
                continue;
            };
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
