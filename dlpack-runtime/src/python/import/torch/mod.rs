//! The states of a PyTorch tensor that DLPack cannot express, and that its exports do not all
//! refuse.

mod accessors;
mod shim;

use pyo3::exceptions::{PyBufferError, PyRuntimeError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyDict};
use pyo3::{IntoPyObjectExt, intern};

use self::accessors::Accessors;
use super::owner::adopt_if;
use super::producer::Answer;
use super::{adopt_foreign, advice, producer};
use crate::python::errors::{refusal, tolerate};
use crate::python::once::remember;
use crate::python::route::Exchange;
use crate::{DataType, ManagedTensor, ffi};

/// No real offset into a storage is this large, and few real addresses are smaller.
const LOW_ADDRESS: u64 = 1 << 40;

const FORWARD_AD: &str = "torch.autograd.forward_ad";

/// # Safety
///
/// `exchange` is the table of the object's type.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn ask_table(object: &Bound<'_, PyAny>, exchange: Exchange) -> PyResult<Answer> {
    // SAFETY: the caller's promise is the same.
    unsafe { Answer::of(object, exchange) }.map_err(|error| explain(object, error))
}

/// Reads and claims whatever the table gave for `object`.
pub(super) fn adopt_answer(object: &Bound<'_, PyAny>, answer: Answer) -> PyResult<ManagedTensor> {
    adopt(object, answer.into_tensor(object.py()).map_err(|error| explain(object, error))?)
}

/// Claims the tensor that the table gave for `object`, unless that is in a state which it loses.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn adopt(object: &Bound<'_, PyAny>, tensor: ManagedTensor) -> PyResult<ManagedTensor> {
    let (descriptor, owner) = tensor.into_parts();
    let (dtype, address) = (descriptor.dtype(), descriptor.first().base.addr());
    let guard = move || {
        guard(object, dtype, address).or_else(|error| {
            retry_plainly(object, error, &|| guard(object, dtype, address))
                .map_err(|error| advice::for_torch(object, error))
        })
    };
    // SAFETY: this is the descriptor's own owner.
    unsafe { adopt_if(object, descriptor, owner, guard) }
}

/// `__dlpack__` refuses the same tensors as the table, with better messages.
#[cold]
fn explain(object: &Bound<'_, PyAny>, error: PyErr) -> PyErr {
    let py = object.py();
    let is_refusal =
        error.is_instance_of::<PyRuntimeError>(py) || error.is_instance_of::<PyBufferError>(py);
    if is_refusal { by_method(object, None).err().unwrap_or(error) } else { error }
}

/// A subclass may allow nothing but its export, as `ReadOnlyTensorWrapper` does.
#[cold]
fn retry_plainly(
    object: &Bound<'_, PyAny>,
    error: PyErr,
    checks: &dyn Fn() -> PyResult<()>,
) -> PyResult<()> {
    match error.is_instance_of::<PyRuntimeError>(object.py()) {
        true => advice::as_plain_tensor(object.py(), checks),
        false => Err(error),
    }
}

/// The table skips the guards of `__dlpack__`. Each costs a call, so only those that the dtype
/// allows are run.
#[inline]
fn guard(object: &Bound<'_, PyAny>, dtype: DataType, address: usize) -> PyResult<()> {
    if !matches!(dtype.code(), ffi::kDLInt | ffi::kDLUInt | ffi::kDLBool) {
        check_gradient(object)?;
        check_tangent(object)?;
        if matches!(dtype.code(), ffi::kDLComplex | ffi::kDLBcomplex) {
            check_conjugate(object)?;
        }
    }
    check_negative(object)?;
    check_storage(object, dtype, address)
}

pub(super) fn by_method(
    object: &Bound<'_, PyAny>,
    stream: Option<usize>,
) -> PyResult<ManagedTensor> {
    let tensor = ask(object, stream).map_err(|error| advice::for_torch(object, error))?;
    adopt_foreign(object, tensor)
}

/// An override of `__dlpack__` may export some other tensor, so it is called before anything is
/// judged.
fn ask(object: &Bound<'_, PyAny>, stream: Option<usize>) -> PyResult<ManagedTensor> {
    let py = object.py();
    let tensor = match producer::by_method(object, stream) {
        Err(theirs) if theirs.is_instance_of::<PyBufferError>(py) => {
            // PyTorch's own refusals do not all name the remedy.
            let checks = || check_gradient(object).and_then(|()| check_conjugate(object));
            advice::as_plain_tensor(py, checks)
                .inspect_err(|ours| producer::set_context(py, ours, theirs.clone_ref(py)))?;
            // It also refuses a tensor that requires grad while grad mode is off.
            if !advice::as_plain_tensor(py, || requires_grad(object))? {
                return Err(theirs);
            }
            producer::by_method(&object.call_method0("detach")?, stream)?
        }
        result => result?,
    };
    let (dtype, address) = (tensor.dtype(), tensor.data_ptr().addr());
    if own_address(object)?.is_none_or(|own| own == address) {
        let checks = || {
            check_tangent(object)?;
            check_negative(object)?;
            check_storage(object, dtype, address)
        };
        checks().or_else(|error| retry_plainly(object, error, &checks))?;
    }
    Ok(tensor)
}

/// A subclass that wraps other tensors has none, or does not implement the method.
fn own_address(object: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
    let py = object.py();
    let address =
        object.call_method0(intern!(py, "data_ptr")).and_then(|address| address.extract());
    let address = tolerate::<PyRuntimeError, _>(py, address);
    Ok(tolerate::<PyTypeError, _>(py, address)?.flatten())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn requires_grad(object: &Bound<'_, PyAny>) -> PyResult<bool> {
    match Accessors::of(object)? {
        Some(accessors) => accessors.requires_grad(object),
        None => is_true(object.getattr(intern!(object.py(), "requires_grad"))?),
    }
}

/// While grad mode is off, PyTorch's own operations record nothing either.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check_gradient(object: &Bound<'_, PyAny>) -> PyResult<()> {
    match requires_grad(object)? && is_grad_enabled(object.py())? {
        true => Err(refusal!(
            "expected a tensor outside autograd, got one that requires grad: call `detach()` first"
        )),
        false => Ok(()),
    }
}

fn is_grad_enabled(py: Python<'_>) -> PyResult<bool> {
    static ASK: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let ask = remember(py, &ASK, || Ok(py.import("torch")?.getattr("is_grad_enabled")?.unbind()))?;
    is_true(ask.bind(py).call0()?)
}

/// A dual tensor exists only inside a `dual_level`, which is far quicker to ask about.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check_tangent(object: &Bound<'_, PyAny>) -> PyResult<()> {
    /// The module's names, the name of its level, and the level outside any `dual_level`.
    static LEVEL: PyOnceLock<(Py<PyDict>, Py<PyAny>, Py<PyAny>)> = PyOnceLock::new();
    let py = object.py();
    let (names, name, outside) = remember(py, &LEVEL, || {
        let name = intern!(py, "_current_level").clone().into_any().unbind();
        Ok((py.import(FORWARD_AD)?.dict().unbind(), name, (-1).into_py_any(py)?))
    })?;
    match names.bind(py).get_item(name)? {
        Some(level) if level.is(outside) => Ok(()),
        _ => refuse_dual(object),
    }
}

#[cold]
fn refuse_dual(object: &Bound<'_, PyAny>) -> PyResult<()> {
    let parts = object.py().import(FORWARD_AD)?.call_method1("unpack_dual", (object,))?;
    match parts.getattr("tangent")?.is_none() {
        true => Ok(()),
        false => Err(refusal!(
            "expected a tensor outside autograd, got a dual tensor, whose tangent would be lost: call `detach()` first"
        )),
    }
}

fn check_conjugate(object: &Bound<'_, PyAny>) -> PyResult<()> {
    match is_true(object.call_method0(intern!(object.py(), "is_conj"))?)? {
        true => Err(refusal!(
            "expected a tensor whose memory holds its values, got one with the conjugate bit set: call `resolve_conj()` to read it, or allocate a plain tensor to write to"
        )),
        false => Ok(()),
    }
}

/// PyTorch exports such a tensor on every route, with the wrong sign.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check_negative(object: &Bound<'_, PyAny>) -> PyResult<()> {
    let is_negative = match Accessors::of(object)? {
        Some(accessors) => accessors.is_neg(object)?,
        None => is_true(object.call_method0(intern!(object.py(), "is_neg"))?)?,
    };
    match is_negative {
        true => Err(refusal!(
            "expected a tensor whose memory holds its values, got one with the negative bit set: call `resolve_neg()` to read it, or allocate a plain tensor to write to"
        )),
        false => Ok(()),
    }
}

/// A view of a freed storage is exported as null plus its offset, which passes for an address.
#[cfg_attr(not(debug_assertions), inline(always))]
fn check_storage(object: &Bound<'_, PyAny>, dtype: DataType, address: usize) -> PyResult<()> {
    let address = address as u64;
    if (1..LOW_ADDRESS).contains(&address) {
        let offset: u64 = object.call_method0(intern!(object.py(), "storage_offset"))?.extract()?;
        if offset.checked_mul(dtype.element_bits() as u64 / 8) == Some(address) {
            return Err(refusal!(
                "expected a tensor with memory, got a view of a null `data`: was its storage freed?"
            ));
        }
    }
    Ok(())
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn is_true(answer: Bound<'_, PyAny>) -> PyResult<bool> {
    Ok(!answer.is(PyBool::new(answer.py(), false)) && answer.is_truthy()?)
}
