//! From a Python object to a claimed tensor, by the best route that the object offers.

mod advice;
mod buffer;
mod capsule;
mod masked;
mod ndarray;
mod numbers;
mod owner;
mod packed;
mod producer;
mod streams;
mod torch;

use alloc::format;

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::PyType;

pub(super) use self::capsule::Receipt;
use self::owner::{adopt, into_argument};
use self::streams::by_method;
pub use self::streams::import_on_stream;
use super::format::Described;
use super::numpy::Array;
use super::route::{self, Kind, Library, Route};
use super::{Tensor, numpy};
use crate::signature::Signature;
use crate::{FromDlpack, ManagedTensor};

/// Imports a function's argument.
///
/// A tensor is too large to move cheaply, so the two usual arguments are inlined all the way to a
/// `T`.
#[inline]
pub fn extract<T: FromDlpack>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    if let Some(descriptor) = numpy::Api::array(object).and_then(Array::describe_usual) {
        // SAFETY: an array keeps its memory alive, and the descriptor has its flag.
        Ok(into_argument(unsafe { adopt(object, descriptor, ()) }?)?)
    } else if let Some(exchange) = route::plain_torch(object) {
        // SAFETY: `plain_torch` gives the table of the object's own type.
        match unsafe { torch::ask_table(object, exchange) }?.into_usual() {
            Ok(tensor) => Ok(into_argument(torch::adopt(object, tensor)?)?),
            Err(answer) => from_answer(object, answer),
        }
    } else {
        from_any(object)
    }
}

/// A strided NumPy array is next most usual, and needs no search for its route.
#[inline(never)]
fn from_any<T: FromDlpack>(object: &Bound<'_, PyAny>) -> PyResult<T> {
    match numpy::Api::array(object).map(Array::describe) {
        Some(Ok(Described { descriptor, bytes_of: None })) => {
            // SAFETY: an array keeps its memory alive, and the descriptor has its flag.
            Ok(into_argument(unsafe { adopt(object, descriptor, ()) }?)?)
        }
        described => convert(object, |object, signature, receipt| match described {
            // SAFETY: likewise.
            Some(described) => unsafe { packed::adopt_or_copy(object, described?, (), signature) },
            None => import(object, signature, receipt),
        }),
    }
}

#[inline(never)]
fn from_answer<T: FromDlpack>(object: &Bound<'_, PyAny>, answer: producer::Answer) -> PyResult<T> {
    Ok(into_argument(torch::adopt_answer(object, answer)?)?)
}

/// Imports one of several tensors that are checked together. After a refusal, drop them all, and then
/// give each `receipt` back.
#[inline]
pub(super) fn import_tensor(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
    receipt: &mut Option<Receipt>,
) -> PyResult<ManagedTensor> {
    match numpy::Api::array(object).and_then(Array::describe_usual) {
        // SAFETY: an array keeps its memory alive, and the descriptor has its flag.
        Some(descriptor) => unsafe { adopt(object, descriptor, ()) },
        None => match import(object, signature, receipt) {
            Err(refusal) if signature.casts => numbers::instead_of(refusal, object, signature),
            tensor => tensor,
        },
    }
}

#[inline(never)]
fn convert<T: FromDlpack>(
    object: &Bound<'_, PyAny>,
    import: impl FnOnce(&Bound<'_, PyAny>, &Signature, &mut Option<Receipt>) -> PyResult<ManagedTensor>,
) -> PyResult<T> {
    let mut receipt = None;
    let tensor = match import(object, T::__SIGNATURE, &mut receipt) {
        Err(refusal) if const { T::__SIGNATURE.casts } => {
            numbers::instead_of(refusal, object, T::__SIGNATURE)
        }
        tensor => tensor,
    };
    let error = match tensor.map(into_argument) {
        Ok(Ok(value)) => return Ok(value),
        Ok(Err(rejected)) => rejected.into(),
        Err(error) => error,
    };
    if let Some(receipt) = receipt {
        receipt.give_back(object);
    }
    Err(error)
}

/// A bare capsule leaves a `receipt`, with which a refusal can make it usable again.
fn import(
    object: &Bound<'_, PyAny>,
    signature: &Signature,
    receipt: &mut Option<Receipt>,
) -> PyResult<ManagedTensor> {
    let py = object.py();
    let Kind { route, framework } = Kind::of(object)?;
    let from_numpy = match (route, framework) {
        (Route::Scalar, _) => ndarray::import_scalar(object, signature)?,
        (Route::Method | Route::Other, Some(Library::Numpy)) => {
            ndarray::import_array(object, signature)?
        }
        _ => None,
    };
    if let Some(tensor) = from_numpy {
        return Ok(tensor);
    }
    match route {
        Route::Table(exchange) if framework == Some(Library::Torch) => {
            // SAFETY: the route is that of the object's type.
            torch::adopt_answer(object, unsafe { torch::ask_table(object, exchange) }?)
        }
        Route::Table(exchange) => {
            // SAFETY: the route is that of the object's type.
            adopt_foreign(object, unsafe { producer::by_table(object, exchange) }?)
        }
        Route::Method => by_method(object, framework),
        Route::Own => owner::adopt_own(object.cast::<Tensor>()?),
        Route::Capsule => capsule::adopt_bare(object, receipt),
        Route::Scalar => buffer::adopt_buffer(object, signature),
        Route::Other if buffer::is_offered_by(object) => buffer::adopt_buffer(object, signature),
        // An array class has `__dlpack__` too, unbound.
        Route::Other if object.is_instance_of::<PyType>() => Err(not_an_array(object, signature)),
        Route::Other if object.hasattr(intern!(py, "__dlpack__"))? => by_method(object, framework),
        Route::Other => Err(not_an_array(object, signature)),
    }
}

/// Claims a tensor that `object` produced. Both are kept: ONNX Runtime's does not keep its source
/// alive.
#[inline]
fn adopt_foreign(object: &Bound<'_, PyAny>, tensor: ManagedTensor) -> PyResult<ManagedTensor> {
    let (descriptor, owner) = tensor.into_parts();
    masked::refuse_masked_source(object.py(), &owner)?;
    // SAFETY: this is the descriptor's own owner.
    unsafe { adopt(object, descriptor, owner) }
}

#[cold]
fn not_an_array(object: &Bound<'_, PyAny>, signature: &Signature) -> PyErr {
    let remedy = match signature.writes() {
        true => "allocate an array to write to, as with `numpy.zeros`",
        false => "convert it first, as with `numpy.asarray`",
    };
    match object.get_type().fully_qualified_name() {
        Ok(name) => PyTypeError::new_err(format!(
            "expected an array (an object with `__dlpack__`, a DLPack capsule or a buffer), got {name}: {remedy}"
        )),
        Err(error) => error,
    }
}
