//! The dtypes that NumPy lacks, and that the package `ml_dtypes` adds to it under our own names.

use alloc::format;
use alloc::string::ToString;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use super::errors::if_not_installed;
use super::{Tensor, format, numpy};
use crate::tensor::Descriptor;
use crate::{DataType, ffi};

/// A NumPy array over the memory of a host tensor whose dtype has no letter.
pub(super) fn wrap<'py>(tensor: Bound<'py, Tensor>) -> PyResult<Bound<'py, PyAny>> {
    let py = tensor.py();
    let descriptor = tensor.get().shared().descriptor();
    descriptor.check_host()?;
    let dtype = descriptor.dtype();
    let (Some(letter), Some(api)) = (letter_of_width(descriptor), numpy::Api::get(py)?) else {
        return Err(lacking(descriptor));
    };
    let module = py.import("ml_dtypes").map_err(|cause| {
        let message = format!(
            "expected a dtype that NumPy has, got {dtype}: install `ml_dtypes`, which adds it"
        );
        if_not_installed(py, cause, message)
    })?;
    let scalar = module.getattr_opt(dtype.to_string())?.ok_or_else(|| lacking(descriptor))?;
    // SAFETY: the tensor owns the memory and is on the host, and the letter was chosen by the width of
    // its elements.
    unsafe { api.wrap(descriptor, letter, tensor.clone().into_any()) }?
        .call_method1("view", (scalar,))
}

/// The letter of the unsigned integer that is as wide as an element, if `ml_dtypes` may have the
/// dtype. It gives a whole byte to an element of fewer bits.
fn letter_of_width(descriptor: &Descriptor) -> Option<u8> {
    let dtype = descriptor.dtype();
    let is_added = match dtype.code() {
        ffi::kDLInt | ffi::kDLUInt => dtype.bits() < 8,
        ffi::kDLBfloat => dtype.bits() == 16,
        ffi::kDLComplex | ffi::kDLBcomplex => dtype.bits() == 32,
        code => (ffi::kDLFloat8_e3m4.0..=ffi::kDLFloat4_e2m1fn.0).contains(&code.0),
    };
    let bytes = descriptor.element_bytes().filter(|_| is_added && dtype.lanes() == 1)?;
    format::letter_of(DataType::new(ffi::kDLUInt, u8::try_from(bytes * 8).ok()?, 1))
}

fn lacking(descriptor: &Descriptor) -> PyErr {
    let packed = if descriptor.element_bytes().is_none() { "packed " } else { "" };
    PyTypeError::new_err(format!(
        "expected a dtype that NumPy has, got {packed}{}: use a framework that has it",
        descriptor.dtype()
    ))
}
