//! The states of a PyTorch tensor that DLPack cannot express, and that its exports do not all refuse.

use pyo3::intern;
use pyo3::prelude::*;

use super::{adopt_foreign, producer};
use crate::python::errors::refusal;
use crate::python::route::Exchange;
use crate::{ManagedTensor, ffi};

/// No real offset into a storage is this large, and few real addresses are smaller.
const LOW_ADDRESS: u64 = 1 << 40;

/// The table skips the guards of `__dlpack__`. Each costs a call, so only those that the dtype allows are run.
#[inline]
pub(super) fn by_table(object: &Bound<'_, PyAny>, exchange: Exchange) -> PyResult<ManagedTensor> {
    let Ok(tensor) = producer::by_table(object, exchange) else {
        // `__dlpack__` refuses the same tensors, with better messages.
        return by_method(object, None);
    };
    let code = tensor.dtype().code();
    if !matches!(code, ffi::kDLInt | ffi::kDLUInt | ffi::kDLBool) {
        check_gradient(object)?;
        if matches!(code, ffi::kDLComplex | ffi::kDLBcomplex) {
            check_conjugate(object)?;
        }
        check_negative(object)?;
    }
    check_storage(object, &tensor)?;
    adopt_foreign(object, tensor)
}

/// An override of `__dlpack__` may export some other tensor, so it is called before anything is judged.
#[inline(never)]
pub(super) fn by_method(
    object: &Bound<'_, PyAny>,
    stream: Option<usize>,
) -> PyResult<ManagedTensor> {
    let py = object.py();
    let tensor = producer::by_method(object, stream).map_err(|theirs| {
        if !theirs.is_instance_of::<pyo3::exceptions::PyBufferError>(py) {
            return theirs;
        }
        // PyTorch's own refusals do not all name the remedy.
        let Err(ours) = check_gradient(object).and_then(|()| check_conjugate(object)) else {
            return theirs;
        };
        ours.set_context(py, Some(theirs));
        ours
    })?;
    let address =
        object.call_method0(intern!(py, "data_ptr")).and_then(|address| address.extract());
    if address.map_or(true, |address: usize| address == tensor.data_ptr().addr()) {
        check_negative(object)?;
        check_storage(object, &tensor)?;
    }
    adopt_foreign(object, tensor)
}

#[inline]
fn check_gradient(object: &Bound<'_, PyAny>) -> PyResult<()> {
    match object.getattr(intern!(object.py(), "requires_grad"))?.extract()? {
        true => Err(refusal!(
            "expected a tensor outside autograd, got one that requires grad: call `detach()` first"
        )),
        false => Ok(()),
    }
}

fn check_conjugate(object: &Bound<'_, PyAny>) -> PyResult<()> {
    match object.call_method0(intern!(object.py(), "is_conj"))?.extract()? {
        true => Err(refusal!(
            "expected a tensor whose memory holds its values, got one with the conjugate bit set: call `resolve_conj()` first"
        )),
        false => Ok(()),
    }
}

/// PyTorch exports such a tensor on every route, with the wrong sign.
#[inline]
fn check_negative(object: &Bound<'_, PyAny>) -> PyResult<()> {
    match object.call_method0(intern!(object.py(), "is_neg"))?.extract()? {
        true => Err(refusal!(
            "expected a tensor whose memory holds its values, got one with the negative bit set: call `resolve_neg()` first"
        )),
        false => Ok(()),
    }
}

/// A view of a freed storage is exported as null plus its offset, which passes for an address.
#[inline]
fn check_storage(object: &Bound<'_, PyAny>, tensor: &ManagedTensor) -> PyResult<()> {
    let address = tensor.data_ptr().addr() as u64;
    if (1..LOW_ADDRESS).contains(&address) {
        let offset: u64 = object.call_method0(intern!(object.py(), "storage_offset"))?.extract()?;
        if offset.checked_mul(tensor.dtype().element_bits() as u64 / 8) == Some(address) {
            return Err(refusal!(
                "expected a tensor with memory, got a view of a null `data`: was its storage freed?"
            ));
        }
    }
    Ok(())
}
