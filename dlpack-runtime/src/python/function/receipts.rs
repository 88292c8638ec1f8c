//! Importing a call's tensors so that a refusal can give their bare capsules back.

use alloc::vec::Vec;

use pyo3::prelude::*;
use pyo3::types::{PyComplex, PyFloat, PyInt, PyList, PyTuple};

use crate::function::{Argument, Parameter};
use crate::python::import::{Receipt, import_tensor};

/// The bare capsules of a call. Unless they are kept, each can be used again once this drops, which
/// must be after their tensors do.
#[derive(Default)]
pub(super) struct Receipts<'a, 'py>(Vec<(&'a Bound<'py, PyAny>, Receipt)>);

impl Drop for Receipts<'_, '_> {
    #[inline]
    fn drop(&mut self) {
        while let Some((capsule, receipt)) = self.0.pop() {
            receipt.give_back(capsule);
        }
    }
}

impl<'a, 'py> Receipts<'a, 'py> {
    /// Imports any object, and notes its receipt if it has one.
    #[inline]
    pub(super) fn import(
        &mut self,
        object: &'a Bound<'py, PyAny>,
        parameter: &Parameter,
    ) -> PyResult<Argument> {
        let mut receipt = None;
        let tensor = import_tensor(object, parameter.signature, &mut receipt);
        self.0.extend(receipt.map(|receipt| (object, receipt)));
        Ok(Argument::new(Some(tensor?), !parameter.signature.casts || !is_plain_numbers(object)))
    }

    /// Nothing can refuse the call any more, so its capsules are used up.
    #[inline]
    pub(super) fn keep(&mut self) {
        self.0.clear();
    }
}

/// Whether it is a list or a number, whose dtype is NumPy's guess and not its caller's choice.
fn is_plain_numbers(object: &Bound<'_, PyAny>) -> bool {
    object.is_instance_of::<PyList>()
        || object.is_instance_of::<PyTuple>()
        || object.is_instance_of::<PyInt>()
        || object.is_exact_instance_of::<PyFloat>()
        || object.is_exact_instance_of::<PyComplex>()
}
