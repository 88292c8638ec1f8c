//! Taking the tensor out of a DLPack capsule, once.

use alloc::sync::Arc;
use core::ffi::CStr;
use core::mem;

use pyo3::exceptions::PyTypeError;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::critical_section::with_critical_section;
use pyo3::types::PyCapsule;

use super::adopt;
use super::masked::refuse_masked_source;
use crate::ManagedTensor;
use crate::python::errors::refusal;
use crate::python::protocol::{LEGACY, USED_LEGACY, USED_VERSIONED, VERSIONED};
use crate::tensor::Owner;

/// Marks the capsule as used, and takes its tensor. If the header is refused, its deleter has been
/// called.
pub(super) fn take(capsule: &Bound<'_, PyCapsule>) -> PyResult<ManagedTensor> {
    // Without the GIL, two threads could otherwise both find the capsule unused.
    let taken = with_critical_section(capsule, || {
        let names = [(VERSIONED, USED_VERSIONED), (LEGACY, USED_LEGACY)];
        let (name, used) =
            names.into_iter().find(|(name, _)| capsule.is_valid_checked(Some(name)))?;
        let pointer = capsule.pointer_checked(Some(name)).ok()?.as_ptr();
        rename(capsule, used);
        Some((name, pointer))
    });
    match taken {
        Some((name, pointer)) if name == VERSIONED => {
            // SAFETY: a capsule of this name holds a versioned tensor, which renaming it made ours.
            // `adopt` keeps its deleter to threads that hold the GIL.
            Ok(unsafe { ManagedTensor::from_raw(pointer.cast()) }?)
        }
        // SAFETY: likewise for a legacy tensor.
        Some((_, pointer)) => Ok(unsafe { ManagedTensor::from_raw_legacy(pointer.cast()) }?),
        None if [USED_VERSIONED, USED_LEGACY]
            .iter()
            .any(|name| capsule.is_valid_checked(Some(name))) =>
        {
            Err(refusal!(
                "expected an unused DLPack capsule, got one that was already used: make a new one, or pass the array itself"
            ))
        }
        None => Err(PyTypeError::new_err(
            "expected an array or a DLPack capsule, got a PyCapsule of another kind: pass the array itself",
        )),
    }
}

fn rename(capsule: &Bound<'_, PyAny>, name: &'static CStr) {
    // SAFETY: the thread is attached, and the name outlives the capsule. This fails only for what
    // is no capsule.
    unsafe { ffi::PyCapsule_SetName(capsule.as_ptr(), name.as_ptr()) };
}

/// A share in the tensor of a bare capsule, held until the argument is accepted or refused.
pub(in crate::python) struct Receipt {
    owner: Arc<Owner>,
    name: &'static CStr,
}

impl Receipt {
    /// Makes the capsule unused again, unless something has kept its tensor.
    #[cold]
    pub(in crate::python) fn give_back(self, capsule: &Bound<'_, PyAny>) {
        if let Some(owner) = Arc::into_inner(self.owner) {
            mem::forget(owner);
            with_critical_section(capsule, || rename(capsule, self.name));
        }
    }
}

pub(super) fn adopt_bare(
    object: &Bound<'_, PyAny>,
    receipt: &mut Option<Receipt>,
) -> PyResult<ManagedTensor> {
    let (descriptor, owner) = take(object.cast()?)?.into_parts();
    let owner = Arc::new(owner);
    *receipt = Some(Receipt {
        owner: Arc::clone(&owner),
        name: if descriptor.is_legacy() { LEGACY } else { VERSIONED },
    });
    refuse_masked_source(object.py(), &owner)?;
    // SAFETY: this is the descriptor's own owner.
    unsafe { adopt(object, descriptor, owner) }
}
