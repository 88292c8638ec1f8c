//! How generated code takes each parameter of a call.

use alloc::boxed::Box;
use alloc::format;
use core::mem;

use super::{Argument, CallError, Contents, Dense, Parameter};
use crate::convert::export::AsDlpackMut;
use crate::convert::import::{Adopt, Fill, Incoming, Source, adopt_whole};
use crate::convert::{FromIntegers, Integer, narrow};
use crate::error::{Error, ErrorKind, error};
use crate::signature::{Axis, Signature, Sizes};
use crate::tensor::{Descriptor, ManagedTensor, TensorView, TensorViewMut};
use crate::value::DataType;

/// The tensors of a call that have not been taken yet, and its sizes. What it lends lasts for `'a`,
/// which ends before the call does.
///
/// Take the inputs in order, [`check_output`](Self::check_output) each output,
/// [`zero_outputs`](Self::zero_outputs), and then [`take_output`](Self::take_output) each.
pub struct Arguments<'a> {
    instance: usize,
    parameters: &'static [Parameter],
    sizes: &'a Sizes<'static>,
    /// One of these two has an entry for each parameter, and the other is empty.
    arguments: &'a mut [Argument],
    slices: &'a [Option<Dense>],
}

impl<'a> Arguments<'a> {
    #[inline]
    pub(super) fn new(
        instance: usize,
        parameters: &'static [Parameter],
        sizes: &'a Sizes<'static>,
        arguments: &'a mut [Argument],
    ) -> Self {
        Self { instance, parameters, sizes, arguments, slices: &[] }
    }

    /// Those of a call that has taken the [quick way](super::usual).
    ///
    /// # Safety
    ///
    /// For `'a` the memory of each slice is *alive* and *frozen*. If its parameter is written, it is
    /// *exclusive* too, and overlaps no other.
    #[inline]
    pub(crate) unsafe fn usual(
        instance: usize,
        parameters: &'static [Parameter],
        sizes: &'a Sizes<'static>,
        slices: &'a [Option<Dense>],
    ) -> Self {
        Self { instance, parameters, sizes, arguments: &mut [], slices }
    }

    /// Which instance of the function is to run.
    #[inline]
    pub fn instance(&self) -> usize {
        self.instance
    }

    /// The next tensor, unless the caller left it out.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_optional<D: Adopt<V>, V: View<'a>>(&mut self) -> Result<Option<D>, Error> {
        let Some((parameter, parameters)) = self.parameters.split_first() else { return Ok(None) };
        self.parameters = parameters;
        let Some((slice, slices)) = self.slices.split_first() else {
            let Some((argument, rest)) = mem::take(&mut self.arguments).split_first_mut() else {
                return Ok(None);
            };
            self.arguments = rest;
            return take_argument(argument, parameter);
        };
        self.slices = slices;
        let Some(mut descriptor) = slice.and_then(Dense::descriptor) else { return Ok(None) };
        // SAFETY: `usual` was promised that the memory of a written parameter is exclusive.
        unsafe { descriptor.set_writable(parameter.is_written) };
        // SAFETY: it was promised a borrow for `'a` that covers the slice, which has just left `self`.
        let view = unsafe { V::covered(descriptor) };
        let taken = view.and_then(|view| D::adopt(&mut Incoming::new(view), Fill::SHARE));
        taken.map(Some).map_err(|error| parameter.blame(error))
    }

    /// The next tensor.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take<D: Adopt<V>, V: View<'a>>(&mut self) -> Result<D, Error> {
        let name = self.parameters.first().map_or("", |parameter| parameter.name);
        self.take_optional()?
            .ok_or_else(|| error!(Malformed, "expected a tensor for `{name}`, got none"))
    }

    /// Tries whether a `D` takes the output at `index` among those that remain, before any is zeroed.
    #[inline]
    pub fn check_output<'b, D: Adopt<TensorViewMut<'b>>>(
        &'b mut self,
        index: usize,
    ) -> Result<(), Error> {
        let Some(parameter) = self.parameters.get(index) else { return Ok(()) };
        // The bytes of a slice of `bool`s may never have been set, so its type is tried on no elements.
        let is_mask = const {
            let Signature { flat, host_only, dtype, .. } = *D::SIGNATURE;
            flat && host_only && matches!(dtype, Some(DataType::BOOL))
        };
        if is_mask {
            let mut empty = Incoming::new(<[bool]>::as_dlpack_mut(&mut [])?);
            D::adopt(&mut empty, Fill::SHARE).map_err(|error| parameter.blame(error))?;
        }
        let Some(Argument { tensor: Some(tensor), copy, .. }) = self.arguments.get_mut(index)
        else {
            return Ok(());
        };
        parameter.check_written()?;
        if is_mask {
            let (incoming, own) = (Incoming::new(tensor.view_mut()?), parameter.signature);
            let outcome = incoming.check(own, Fill::SHARE, &mut []).map(drop);
            return outcome.map_err(|error| parameter.blame(error));
        }
        let is_bool = tensor.dtype() == DataType::BOOL;
        match TensorViewMut::lend::<D>(tensor, copy, parameter) {
            // The bytes are what storage checks last, and the zeroing makes them valid.
            Err(error) if is_bool && error.kind() == ErrorKind::Value => Ok(()),
            outcome => outcome.map(drop).map_err(|error| parameter.blame(error)),
        }
    }

    /// Zeroes each output on the host, whoever supplied it.
    #[inline]
    pub fn zero_outputs(&mut self) -> Result<(), Error> {
        for (parameter, argument) in self.parameters.iter().zip(&mut *self.arguments) {
            if let (true, Contents::Given | Contents::Unset, Some(tensor)) =
                (parameter.is_output, argument.contents, &mut argument.tensor)
            {
                parameter.check_written()?;
                tensor.view_mut()?.zero_if_on_host();
            }
        }
        for (parameter, slice) in self.parameters.iter().zip(self.slices) {
            let slice = slice.filter(|slice| parameter.is_output && !slice.is_zeroed);
            if let Some(tensor) = slice.and_then(Dense::descriptor) {
                parameter.check_written()?;
                // SAFETY: `usual` was promised that the memory of a written parameter is exclusive,
                // and this one has not been taken.
                unsafe { tensor.first().base.write_bytes(0, tensor.span_bytes()) };
            }
        }
        Ok(())
    }

    /// The next output. The zeroing has written to the caller's arrays, so an error is no refusal.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn take_output<D: Adopt<V>, V: View<'a>>(&mut self) -> Result<D, CallError> {
        self.take().map_err(|error| {
            CallError::Failed(format!("the outputs were zeroed, and then {}", error.for_host()))
        })
    }

    /// A size that the lists have bound, unless only absent tensors would have.
    #[inline]
    pub fn optional_size<I: Integer>(
        &self,
        name: &'static str,
        slot: usize,
    ) -> Result<Option<I>, Error> {
        self.sizes.get(slot).map(|size| narrow(size, name)).transpose()
    }

    /// Likewise for a `..name`.
    pub fn optional_rest<F: FromIntegers>(&self, name: &'static str) -> Result<Option<F>, Error> {
        self.sizes.rest(name).map(|sizes| F::build(sizes.len(), |k| sizes[k], name)).transpose()
    }

    /// A size that is sure to be bound.
    #[inline]
    pub fn size<I: Integer>(&self, name: &'static str, slot: usize) -> Result<I, Error> {
        self.optional_size(name, slot)?.ok_or_else(|| unbound(name))
    }

    /// Likewise for a `..name`.
    pub fn rest<F: FromIntegers>(&self, name: &'static str) -> Result<F, Error> {
        self.optional_rest(name)?.ok_or_else(|| unbound(name))
    }
}

#[inline(never)]
fn take_argument<'a, D: Adopt<V>, V: View<'a>>(
    argument: &'a mut Argument,
    parameter: &Parameter,
) -> Result<Option<D>, Error> {
    let Argument { tensor: Some(tensor), copy, .. } = argument else { return Ok(None) };
    if V::IS_MUTABLE {
        parameter.check_written()?;
    }
    V::lend(tensor, copy, parameter).map(Some).map_err(|error| parameter.blame(error))
}

/// Only a formula with a factor of zero leaves a name so.
fn unbound(name: &'static str) -> Error {
    error!(Shape, "no tensor's shape gives `{name}`")
}

/// The view from which a parameter's type borrows. It is inferred from that type's own impl.
pub trait View<'a>: Source {
    /// Whether the function may write through it.
    const IS_MUTABLE: bool;

    /// A view of memory that has no owner.
    ///
    /// # Safety
    ///
    /// The caller gives up a borrow for `'a` that covers the descriptor.
    unsafe fn covered(descriptor: Descriptor) -> Result<Self, Error>;

    /// Lends `tensor` as a `D`, or else a `copy` of it if the parameter allows one.
    fn lend<D: Adopt<Self>>(
        tensor: &'a mut ManagedTensor,
        copy: &'a mut Option<Box<ManagedTensor>>,
        parameter: &Parameter,
    ) -> Result<D, Error>;
}

impl<'a> View<'a> for TensorViewMut<'a> {
    const IS_MUTABLE: bool = true;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn covered(descriptor: Descriptor) -> Result<Self, Error> {
        // SAFETY: the caller's promise is the same.
        unsafe { Self::new(descriptor, None) }
    }

    #[inline]
    fn lend<D: Adopt<Self>>(
        tensor: &'a mut ManagedTensor,
        _: &'a mut Option<Box<ManagedTensor>>,
        _: &Parameter,
    ) -> Result<D, Error> {
        adopt(tensor.view_mut()?)
    }
}

impl<'a> View<'a> for TensorView<'a> {
    const IS_MUTABLE: bool = false;

    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn covered(descriptor: Descriptor) -> Result<Self, Error> {
        // SAFETY: the caller's promise is the same.
        Ok(unsafe { Self::new(descriptor, None) })
    }

    #[inline]
    fn lend<D: Adopt<Self>>(
        tensor: &'a mut ManagedTensor,
        copy: &'a mut Option<Box<ManagedTensor>>,
        parameter: &Parameter,
    ) -> Result<D, Error> {
        let tensor = &*tensor;
        let cast = parameter.casts.and_then(|casts| casts.from(tensor.dtype()));
        if cast.is_none() {
            match adopt(tensor.view()) {
                Err(error)
                    if parameter.signature.copies
                        && tensor.descriptor().is_on_host()
                        && matches!(error.kind(), ErrorKind::Layout | ErrorKind::Alignment) => {}
                outcome => return outcome,
            }
        }
        let (order, element) = (parameter.order(), parameter.signature.element.rank());
        adopt(copy.insert(Box::new(tensor.view().copy_as(cast, order, element)?)).view())
    }
}

/// The call has checked the parameter's own list and device. What is left is the same for every
/// parameter of this type, and as a constant it costs only a few instructions.
#[cfg_attr(not(debug_assertions), inline(always))]
fn adopt<D: Adopt<V>, V: Source>(view: V) -> Result<D, Error> {
    let any_shape = const { &Signature::around(D::SIGNATURE).shape_list(&[Axis::Rest("")]) };
    adopt_whole(&mut Incoming::new(view), any_shape)
}
