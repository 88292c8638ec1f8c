//! The protocol methods that `#[dlpack_methods]` gives a user's own class.

use alloc::boxed::Box;
use core::mem::{self, ManuallyDrop};
use core::ptr::NonNull;

use pyo3::prelude::*;
use pyo3::{PyClass, PyClassGuard};

use super::Shared;
use super::capsule::Request;
use crate::error::Remedy;
use crate::python::{lifecycle, protocol};
use crate::tensor::{CustomOwner, Owner};
use crate::{AsDlpack, DeviceOwner, ManagedTensor};

/// A shared borrow of an object's Rust value, and the object. They drop in that order.
type Borrow<T> = (PyClassGuard<'static, T>, Py<T>);

struct Instance<T: PyClass + Sync> {
    borrow: ManuallyDrop<Borrow<T>>,
    /// The owner of the memory inside the borrowed value, which has its stream hook.
    lender: Option<NonNull<Owner>>,
}

// SAFETY: the guard is `Send` since `T` is `Sync`, and `lender` stands for an `&Owner`, which is
// `Send`.
unsafe impl<T: PyClass + Sync> Send for Instance<T> {}
// SAFETY: likewise, all three are `Sync`.
unsafe impl<T: PyClass + Sync> Sync for Instance<T> {}

impl<T: PyClass + Sync> CustomOwner for Instance<T> {
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        // SAFETY: the view borrowed the owner from the value, which the guard keeps borrowed.
        unsafe { self.lender?.as_ref() }.hook()
    }
}

impl<T: PyClass + Sync> Drop for Instance<T> {
    fn drop(&mut self) {
        // SAFETY: `borrow` is not used after this.
        lifecycle::drop_anywhere(unsafe { ManuallyDrop::take(&mut self.borrow) });
    }
}

/// The class's `__dlpack__`.
pub fn class_dlpack<'py, T: PyClass + AsDlpack + Sync>(
    object: &Bound<'py, T>,
    stream: Option<&Bound<'py, PyAny>>,
    max_version: Option<(i64, i64)>,
    dl_device: Option<(i32, i32)>,
    copy: Option<bool>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = object.py();
    let guard = object.as_any().extract::<PyClassGuard<'_, T>>()?;
    let view = guard.as_dlpack()?;
    let (descriptor, lender) = (view.descriptor().clone(), view.owner().map(NonNull::from));
    if descriptor.has_private_gaps() {
        return Err(descriptor
            .layout_error(
                "a view with no gaps, because a consumer may read them",
                Remedy::in_rust("export a copy"),
            )
            .into());
    }
    drop(view);
    // SAFETY: the lifetime only says that the object is alive, and the reference beside the guard
    // sees to that.
    let guard = unsafe { mem::transmute::<PyClassGuard<'_, T>, PyClassGuard<'static, T>>(guard) };
    let instance = Instance { borrow: ManuallyDrop::new((guard, object.clone().unbind())), lender };
    // SAFETY: a view is read-only, and its memory is frozen while the value is borrowed. The value
    // lives in the Python object, so it does not move.
    let tensor =
        unsafe { ManagedTensor::from_parts(descriptor, Owner::custom(Box::new(instance))) };
    Request { stream, max_version, dl_device, copy }.answer(py, &Shared::new(py, tensor)?, false)
}

/// The class's `__dlpack_device__`.
pub fn class_device(value: &impl AsDlpack) -> PyResult<(i32, i32)> {
    Ok(protocol::device_pair(value.as_dlpack()?.device()))
}
