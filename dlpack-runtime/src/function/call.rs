//! The checks of a call, the outputs that it needs, and its run.

use alloc::boxed::Box;
use alloc::string::String;
use core::any::Any;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Arguments, Function, Parameter};
use crate::error::{Error, ErrorKind, error};
use crate::signature::{Shape, Sizes};
use crate::tensor::ManagedTensor;
use crate::value::{DataType, Device, Stream};

/// What a caller passed for one [`Parameter`].
#[derive(Default)]
pub(crate) struct Argument {
    /// `None` for an absent `Option`, and for an output that is yet to be allocated.
    pub(crate) tensor: Option<ManagedTensor>,
    /// Whether it came as an array, and so has a dtype that its caller chose. A list has not.
    pub(crate) is_array: bool,
    pub(crate) contents: Contents,
    /// The copy that the function reads in the tensor's place.
    pub(super) copy: Option<Box<ManagedTensor>>,
}

/// What is in the memory of an [`Argument`].
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Contents {
    /// The caller's values, which a refusal leaves as they are.
    #[default]
    Given,
    /// Nothing yet: it is an output that its host has just allocated. A refusal may zero it.
    Unset,
    /// Zeros, so an output needs no more of them.
    Zeroed,
}

impl Argument {
    #[inline]
    pub(crate) fn new(tensor: Option<ManagedTensor>, is_array: bool) -> Self {
        Self { tensor, is_array, ..Self::default() }
    }
}

/// How a call failed.
pub enum CallError {
    /// The arguments do not suit the function. It has not run, and nothing was written.
    Refused(Error),
    /// The function returned an `Err` with this text, or the `check` of an output did once it was zeroed.
    Failed(String),
    /// The function returned an `Err` that is the host's own kind of exception.
    Host(Box<dyn core::error::Error + Send + Sync>),
    /// The function panicked with this payload.
    Panicked(Box<dyn Any + Send>),
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

/// A call whose arguments have passed the checks.
pub(crate) struct Call {
    instance: usize,
    parameters: &'static [Parameter],
    sizes: Sizes<'static>,
    /// The first argument that may be on any device, and is not on the host.
    on_device: Option<usize>,
}

/// An output that the caller has not supplied.
pub(crate) struct Output {
    pub(crate) parameter: &'static Parameter,
    pub(crate) dtype: DataType,
    pub(crate) shape: Shape,
    /// The argument on whose device the host is to allocate it. With none it is on the CPU.
    pub(crate) beside: Option<usize>,
}

impl Call {
    /// Checks the `arguments`, of which there is one for each tensor parameter. `sizes` has those that
    /// the caller passed as numbers, and `holds` says which dtypes an output can have.
    pub(crate) fn new(
        function: &Function,
        arguments: &[Argument],
        mut sizes: Sizes<'static>,
        holds: &dyn Fn(DataType) -> bool,
    ) -> Result<Self, Error> {
        let instance = function.choose_instance(arguments, holds)?;
        let parameters = function.instances[instance];
        for (parameter, tensor) in present(parameters, arguments) {
            check(parameter, tensor).map_err(|error| parameter.blame(error))?;
            sizes.bind(parameter.name, parameter.signature, tensor.shape())?;
        }
        sizes.finish()?;
        check_one_device(parameters, arguments)?;
        check_overlaps(parameters, arguments)?;
        let on_device = arguments.iter().position(|argument| {
            argument.tensor.as_ref().is_some_and(|tensor| !tensor.descriptor().is_on_host())
        });
        Ok(Self { instance, parameters, sizes, on_device })
    }

    /// The tensors of the instance that is to run.
    #[inline]
    pub(crate) fn parameters(&self) -> &'static [Parameter] {
        self.parameters
    }

    /// Checks an output that the host has allocated by itself.
    pub(crate) fn supply(
        &mut self,
        output: &Output,
        tensor: ManagedTensor,
    ) -> Result<Argument, Error> {
        let parameter = output.parameter;
        check(parameter, &tensor).map_err(|error| parameter.blame(error))?;
        self.sizes.bind(parameter.name, parameter.signature, tensor.shape())?;
        self.sizes.finish().map(|()| Argument::new(Some(tensor), true))
    }

    /// The first argument that is on a device. The function works on the caller's stream there.
    #[inline]
    pub(crate) fn on_device(&self) -> Option<usize> {
        self.on_device
    }

    /// What to allocate for an output that the caller has left out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn output(&self, parameter: &'static Parameter) -> Result<Output, Error> {
        let signature = parameter.signature;
        let shape = self.sizes.shape_of(parameter.name, signature)?;
        let (Some(dtype), Some(shape)) = (signature.dtype, shape) else {
            return Err(
                parameter.blame(error!(Shape, "nothing gives its dtype and shape: pass it"))
            );
        };
        let beside = self.on_device.filter(|_| !parameter.is_on_host());
        if beside.is_none() {
            signature.check_device(Device::CPU).map_err(|_| {
                parameter.blame(error!(
                    Device,
                    "no other argument says on which device to allocate it: pass it"
                ))
            })?;
        }
        Ok(Output { parameter, dtype, shape, beside })
    }

    /// Takes the claims, and has `body` take the parameters and run the function. The arguments on the
    /// device of [`on_device`](Self::on_device) are first made ready on that one's stream.
    pub(crate) fn run<R>(
        &self,
        arguments: &mut [Argument],
        body: impl FnOnce(Arguments<'_>) -> Result<R, CallError>,
    ) -> Result<R, CallError> {
        self.prepare(arguments)?;
        // After a panic the caller's arrays may be half written, as after an `Err`.
        let body = AssertUnwindSafe(|| {
            body(Arguments::new(self.instance, self.parameters, &self.sizes, arguments))
        });
        catch_unwind(body).unwrap_or_else(|payload| Err(CallError::Panicked(payload)))
    }

    fn prepare(&self, arguments: &mut [Argument]) -> Result<(), Error> {
        let first = self.on_device.and_then(|index| arguments[index].tensor.as_ref());
        let place: Option<(Device, Stream)> = first.map(|first| (first.device(), first.stream()));
        for (parameter, argument) in self.parameters.iter().zip(arguments) {
            let Some(tensor) = &mut argument.tensor else { continue };
            if let Some((_, stream)) = place.filter(|&(device, _)| device == tensor.device()) {
                tensor.move_to_stream(stream).map_err(|error| parameter.blame(error))?;
            }
            tensor.confine_stream();
            if parameter.is_written {
                let mut view = tensor.view_mut().map_err(|error| parameter.blame(error))?;
                if argument.contents == Contents::Unset {
                    view.zero_if_on_host();
                    argument.contents = Contents::Zeroed;
                }
            }
        }
        Ok(())
    }
}

impl Output {
    /// Allocates it on the CPU, zeroed.
    #[inline]
    pub(crate) fn allocate(&self, argument: &mut Argument) -> Result<(), Error> {
        let (order, element) = (self.parameter.order(), self.parameter.signature.element.rank());
        let tensor =
            ManagedTensor::zeroed_in(self.dtype, &self.shape, order, element).map_err(|error| {
                let Self { dtype, shape, .. } = self;
                self.parameter.blame(match error.kind() {
                    ErrorKind::Rank => error,
                    _ => error!(
                        OutOfMemory,
                        "{dtype}{shape:?} is more than can be allocated: work on a smaller part"
                    ),
                })
            })?;
        (argument.tensor, argument.contents) = (Some(tensor), Contents::Zeroed);
        Ok(())
    }
}

#[inline]
fn present<'a>(
    parameters: &'a [Parameter],
    arguments: &'a [Argument],
) -> impl Iterator<Item = (&'a Parameter, &'a ManagedTensor)> + Clone {
    let pairs = parameters.iter().zip(arguments);
    pairs.filter_map(|(parameter, argument)| Some((parameter, argument.tensor.as_ref()?)))
}

/// What a parameter demands of its tensor by itself. Its type checks the layout when it takes it.
#[inline]
fn check(parameter: &Parameter, tensor: &ManagedTensor) -> Result<(), Error> {
    let (signature, tensor) = (parameter.signature, tensor.descriptor());
    signature.check(tensor, &mut [])?;
    if signature.host_only {
        tensor.check_host()?;
    }
    if parameter.is_written {
        tensor.check_writable()?;
    }
    Ok(())
}

/// A kernel cannot mix devices, so the tensors that could be anywhere must be in one place.
fn check_one_device(parameters: &[Parameter], arguments: &[Argument]) -> Result<(), Error> {
    let is_free = |(parameter, _): &(&Parameter, _)| {
        !parameter.signature.host_only && parameter.signature.device.is_none()
    };
    let mut tensors = present(parameters, arguments).filter(is_free);
    let Some((first, device)) = tensors.next().map(|(first, tensor)| (first.name, tensor.device()))
    else {
        return Ok(());
    };
    let is_elsewhere = |other: Device| other != device && !(other.is_host() && device.is_host());
    match tensors.find(|(_, tensor)| is_elsewhere(tensor.device())) {
        Some((parameter, tensor)) => {
            let (name, other) = (parameter.name, tensor.device());
            Err(error!(
                Device,
                "`{name}` is on {other}, but `{first}` is on {device}: put both on one device"
            ))
        }
        None => Ok(()),
    }
}

/// It looks at the caller's own memory, so that the answer does not depend on what is copied.
fn check_overlaps(parameters: &[Parameter], arguments: &[Argument]) -> Result<(), Error> {
    for (k, (later, tensor)) in present(parameters, arguments).enumerate() {
        for (earlier, other) in present(parameters, arguments).take(k) {
            let (written, other_name) = match (later.is_written, earlier.is_written) {
                (true, _) => (later.name, earlier.name),
                (_, true) => (earlier.name, later.name),
                _ => continue,
            };
            if tensor.descriptor().overlaps(other.descriptor()) {
                return Err(error!(
                    Aliasing,
                    "`{written}` is written, and shares memory with `{other_name}`: pass arrays that do not overlap"
                ));
            }
        }
    }
    Ok(())
}
