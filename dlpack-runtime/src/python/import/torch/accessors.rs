//! The quick ways to ask a plain `torch.Tensor` for the states that every import checks.

use core::ffi::c_void;
use core::mem::transmute;

use pyo3::ffi::{Py_tp_descr_get, PyType_GetSlot, descrgetfunc};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

use super::is_true;
use super::shim::Shim;
use crate::python::once::remember;
use crate::python::route;

/// The members of `torch.Tensor` that most arguments need, which are slow to look up each time.
pub(super) struct Accessors {
    requires_grad: Py<PyAny>,
    /// The `__get__` of that descriptor.
    get: descrgetfunc,
    is_neg: Py<PyAny>,
    shim: Option<Shim>,
}

impl Accessors {
    /// Gives `None` for a subclass.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn of(object: &Bound<'_, PyAny>) -> PyResult<Option<&'static Self>> {
        static ACCESSORS: PyOnceLock<Option<Accessors>> = PyOnceLock::new();
        if route::plain_torch(object).is_none() {
            return Ok(None);
        }
        remember(object.py(), &ACCESSORS, || Self::find(object)).map(Option::as_ref)
    }

    #[cold]
    fn find(tensor: &Bound<'_, PyAny>) -> PyResult<Option<Self>> {
        let class = tensor.get_type();
        let (requires_grad, is_neg) = (class.getattr("requires_grad")?, class.getattr("is_neg")?);
        // SAFETY: the type is alive, and this is a valid slot number.
        let get = unsafe { PyType_GetSlot(requires_grad.get_type_ptr(), Py_tp_descr_get) };
        // SAFETY: that slot is null or holds a function of this type.
        let get = unsafe { transmute::<*mut c_void, Option<descrgetfunc>>(get) };
        Ok(get.map(|get| Self {
            requires_grad: requires_grad.unbind(),
            get,
            is_neg: is_neg.unbind(),
            shim: Shim::find(tensor),
        }))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn requires_grad(&self, object: &Bound<'_, PyAny>) -> PyResult<bool> {
        // SAFETY: the thread is attached, and these are the descriptor, an object and its type.
        let answer = unsafe {
            (self.get)(self.requires_grad.as_ptr(), object.as_ptr(), object.get_type_ptr().cast())
        };
        // SAFETY: that gave a new reference, or null with an exception set.
        is_true(unsafe { Bound::from_owned_ptr_or_err(object.py(), answer) }?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn is_neg(&self, object: &Bound<'_, PyAny>) -> PyResult<bool> {
        match self.shim.as_ref().and_then(|shim| shim.is_neg(object)) {
            Some(answer) => Ok(answer),
            None => is_true(self.is_neg.bind(object.py()).call1((object,))?),
        }
    }
}
