//! Memory whose strides are not whole elements, as those of a field of a packed record are. No
//! tensor can describe it, so only a type that says `copy` takes it.

use pyo3::prelude::*;

use super::owner::{Resource, adopt};
use crate::error::error;
use crate::python::export;
use crate::python::format::Described;
use crate::signature::Signature;
use crate::tensor::Descriptor;
use crate::value::Layout;
use crate::{DataType, Device, ManagedTensor};

/// # Safety
///
/// As for [`adopt`].
pub(super) unsafe fn adopt_or_copy(
    object: &Bound<'_, PyAny>,
    described: Described,
    resource: impl Resource,
    signature: &Signature,
) -> PyResult<ManagedTensor> {
    let Described { descriptor, bytes_of } = described;
    if let Some(dtype) = bytes_of.filter(|&dtype| !copies(signature, dtype)) {
        let (bytes, is_written) = (dtype.bits() / 8, signature.writes());
        let remedy = match is_written {
            true => "pass a contiguous array, and assign it to the field afterwards",
            false => "pass a contiguous copy",
        };
        return Err(error!(
            Layout,
            "expected strides that are multiples of the {bytes} bytes of {dtype}, got others, as in a field of a packed record: {remedy}"
        )
        .into());
    }
    // SAFETY: the caller's promise is the same.
    let tensor = unsafe { adopt(object, descriptor, resource) }?;
    match bytes_of {
        None => Ok(tensor),
        Some(dtype) => copy_as(object.py(), &tensor, dtype),
    }
}

/// Whether a tensor of this dtype can only end in a field that says `copy`.
fn copies(signature: &Signature, dtype: DataType) -> bool {
    let mut takers =
        signature.variants.iter().filter(|(_, v)| v.dtype.is_none_or(|own| own == dtype));
    signature.copies && takers.all(|(_, variant)| copies(variant, dtype))
}

/// Copies a tensor whose last axis is the bytes of one element.
fn copy_as(py: Python<'_>, bytes: &ManagedTensor, dtype: DataType) -> PyResult<ManagedTensor> {
    let (copy, owner) = export::copy(py, bytes)?.into_parts();
    let layout = Layout::row_major(&bytes.shape()[..bytes.shape().len() - 1])?;
    let elements = Descriptor::new(copy.first(), Device::CPU, dtype, layout)?;
    assert_eq!(elements.span_bytes(), copy.span_bytes());
    // SAFETY: the owner covers the copy, and this read-only descriptor has the same span.
    Ok(unsafe { ManagedTensor::from_parts(elements, owner) })
}
