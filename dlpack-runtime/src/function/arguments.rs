//! How generated code takes each parameter of a call.

use alloc::format;

use super::{Argument, Call, CallError, Parameter};
use crate::convert::import::{Adopt, Incoming, Source, adopt_whole};
use crate::convert::{FromIntegers, Integer, narrow};
use crate::error::{Error, ErrorKind, error};
use crate::tensor::{ManagedTensor, TensorView, TensorViewMut};
use crate::value::DataType;

/// The tensors of a call that have not been taken yet, and its sizes. What it lends lasts for `'a`,
/// which ends before the call does.
///
/// Take the inputs in order, [`check_output`](Self::check_output) each output,
/// [`zero_outputs`](Self::zero_outputs), and then [`take_output`](Self::take_output) each.
pub struct Arguments<'a> {
    call: &'a Call,
    parameters: &'static [Parameter],
    arguments: &'a mut [Argument],
}

impl<'a> Arguments<'a> {
    pub(super) fn new(call: &'a Call, arguments: &'a mut [Argument]) -> Self {
        Self { call, parameters: call.parameters(), arguments }
    }

    /// Which instance of the function is to run.
    pub fn instance(&self) -> usize {
        self.call.instance
    }

    /// The next tensor, unless the caller left it out.
    pub fn take_optional<D: Adopt<V>, V: View<'a>>(&mut self) -> Result<Option<D>, Error> {
        let next =
            (self.parameters.split_first(), core::mem::take(&mut self.arguments).split_first_mut());
        let (Some((parameter, parameters)), Some((argument, arguments))) = next else {
            return Ok(None);
        };
        (self.parameters, self.arguments) = (parameters, arguments);
        let Argument { tensor: Some(tensor), copy, .. } = argument else { return Ok(None) };
        if V::IS_MUTABLE {
            parameter.check_written()?;
        }
        V::lend(tensor, copy, parameter).map(Some).map_err(|error| parameter.blame(error))
    }

    /// The next tensor.
    pub fn take<D: Adopt<V>, V: View<'a>>(&mut self) -> Result<D, Error> {
        let name = self.parameters.first().map_or("", |parameter| parameter.name);
        self.take_optional()?
            .ok_or_else(|| error!(Malformed, "expected a tensor for `{name}`, got none"))
    }

    /// Tries whether a `D` takes the output at `index` among those that remain, before any is zeroed.
    pub fn check_output<'b, D: Adopt<TensorViewMut<'b>>>(
        &'b mut self,
        index: usize,
    ) -> Result<(), Error> {
        let (Some(parameter), Some(Argument { tensor: Some(tensor), copy, .. })) =
            (self.parameters.get(index), self.arguments.get_mut(index))
        else {
            return Ok(());
        };
        parameter.check_written()?;
        let is_bool = tensor.dtype() == DataType::BOOL;
        match TensorViewMut::lend::<D>(tensor, copy, parameter) {
            // The bytes are what storage checks last, and the zeroing makes them valid.
            Err(error) if is_bool && error.kind() == ErrorKind::Value => Ok(()),
            outcome => outcome.map(drop).map_err(|error| parameter.blame(error)),
        }
    }

    /// Zeroes each output on the host, whoever supplied it.
    pub fn zero_outputs(&mut self) -> Result<(), Error> {
        for (parameter, argument) in self.parameters.iter().zip(&mut *self.arguments) {
            if let (true, false, Some(tensor)) =
                (parameter.is_output, argument.is_zeroed, &mut argument.tensor)
            {
                parameter.check_written()?;
                tensor.view_mut()?.zero_if_on_host();
            }
        }
        Ok(())
    }

    /// The next output. The zeroing has written to the caller's arrays, so an error is no refusal.
    pub fn take_output<D: Adopt<V>, V: View<'a>>(&mut self) -> Result<D, CallError> {
        self.take().map_err(|error| {
            CallError::Failed(format!("the outputs were zeroed, and then {}", error.for_host()))
        })
    }

    /// A size that the lists have bound, unless only absent tensors would have.
    pub fn optional_size<I: Integer>(
        &self,
        name: &'static str,
        slot: usize,
    ) -> Result<Option<I>, Error> {
        self.call.sizes.get(slot).map(|size| narrow(size, name)).transpose()
    }

    /// Likewise for a `..name`.
    pub fn optional_rest<F: FromIntegers>(&self, name: &'static str) -> Result<Option<F>, Error> {
        self.call
            .sizes
            .rest(name)
            .map(|sizes| F::build(sizes.len(), |k| sizes[k], name))
            .transpose()
    }

    /// A size that is sure to be bound.
    pub fn size<I: Integer>(&self, name: &'static str, slot: usize) -> Result<I, Error> {
        self.optional_size(name, slot)?.ok_or_else(|| unbound(name))
    }

    /// Likewise for a `..name`.
    pub fn rest<F: FromIntegers>(&self, name: &'static str) -> Result<F, Error> {
        self.optional_rest(name)?.ok_or_else(|| unbound(name))
    }
}

/// Only a formula with a factor of zero leaves a name so.
fn unbound(name: &'static str) -> Error {
    error!(Shape, "no tensor's shape gives `{name}`")
}

/// The view from which a parameter's type borrows. It is inferred from that type's own impl.
pub trait View<'a>: Source {
    /// Whether the function may write through it.
    const IS_MUTABLE: bool;

    /// Lends `tensor` as a `D`, or else a `copy` of it if the parameter allows one.
    fn lend<D: Adopt<Self>>(
        tensor: &'a mut ManagedTensor,
        copy: &'a mut Option<ManagedTensor>,
        parameter: &Parameter,
    ) -> Result<D, Error>;
}

impl<'a> View<'a> for TensorViewMut<'a> {
    const IS_MUTABLE: bool = true;

    fn lend<D: Adopt<Self>>(
        tensor: &'a mut ManagedTensor,
        _: &'a mut Option<ManagedTensor>,
        parameter: &Parameter,
    ) -> Result<D, Error> {
        adopt_whole(&mut Incoming::new(tensor.view_mut()?), parameter.signature)
    }
}

impl<'a> View<'a> for TensorView<'a> {
    const IS_MUTABLE: bool = false;

    fn lend<D: Adopt<Self>>(
        tensor: &'a mut ManagedTensor,
        copy: &'a mut Option<ManagedTensor>,
        parameter: &Parameter,
    ) -> Result<D, Error> {
        let (signature, tensor) = (parameter.signature, &*tensor);
        let adopt =
            |tensor: &'a ManagedTensor| adopt_whole(&mut Incoming::new(tensor.view()), signature);
        let cast = parameter.casts.and_then(|casts| casts.from(tensor.dtype()));
        if cast.is_none() {
            let may_copy = signature.copies && tensor.descriptor().is_on_host();
            match adopt(tensor) {
                Err(error)
                    if may_copy
                        && matches!(error.kind(), ErrorKind::Layout | ErrorKind::Alignment) => {}
                outcome => return outcome,
            }
        }
        adopt(copy.insert(tensor.view().copy_as(
            cast,
            parameter.order(),
            signature.element.rank(),
        )?))
    }
}
