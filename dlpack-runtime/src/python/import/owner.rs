//! The owner of an import: its claim, the Python object, and whatever else keeps the memory alive.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::mem::{self, ManuallyDrop};
use core::ptr::NonNull;

use pyo3::ffi;
use pyo3::prelude::*;

use crate::python::claims::{Claim, Registry, Span};
use crate::python::export::Shared;
use crate::python::{Tensor, lifecycle};
use crate::tensor::{CopyRunner, CustomOwner, Descriptor, Owner, drop_in_turn};
use crate::{DeviceOwner, Error, FromDlpack, ManagedTensor, Rejected};

/// What a route holds besides the object. It is dropped with the GIL held.
pub(super) trait Resource: Send + Sync + 'static {
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        None
    }
}

impl Resource for () {}
impl Resource for Owner {}
impl Resource for Arc<Owner> {}

/// A share in this module's own `Tensor`.
struct Own {
    _shared: Arc<Shared>,
    /// Found at the import, because a loop of `x = f(x)` makes a chain too long to search by
    /// recursion.
    hook: Option<NonNull<dyn DeviceOwner>>,
}

// SAFETY: the share is `Send`, and `hook` stands for a reference to something `Sync`.
unsafe impl Send for Own {}
// SAFETY: likewise, both are `Sync`.
unsafe impl Sync for Own {}

impl Resource for Own {
    fn hook(&self) -> Option<&dyn DeviceOwner> {
        // SAFETY: it was borrowed from the `Shared`, which the share keeps alive, in place and
        // unchanged.
        self.hook.map(|hook| unsafe { hook.as_ref() })
    }
}

/// A strong reference that is dropped only with the GIL held, whatever PyO3 believes about that.
struct Reference(ManuallyDrop<Py<PyAny>>);

impl Drop for Reference {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this owns a reference, and `Import` drops it only through `drop_attached`.
        unsafe { ffi::Py_DECREF(self.0.as_ptr()) }
    }
}

struct Import<S: Resource> {
    claim: Option<Claim>,
    held: ManuallyDrop<(S, Reference)>,
}

impl<S: Resource> CustomOwner for Import<S> {
    fn upgrade(&self) -> Result<(), Error> {
        self.claim.as_ref().map_or(Ok(()), Claim::upgrade)
    }

    fn is_claimed(&self) -> bool {
        self.claim.is_some()
    }

    unsafe fn end_claim(&mut self) {
        self.claim = None;
    }

    fn hook(&self) -> Option<&dyn DeviceOwner> {
        self.held.0.hook()
    }

    /// Most often the caller still has the array, and then nothing is freed and nothing can nest.
    fn release(mut self: Box<Self>) {
        self.claim = None;
        // SAFETY: `held` has a reference to the object.
        if !mem::needs_drop::<S>() && unsafe { lifecycle::let_go_if_shared(self.held.1.0.as_ptr()) }
        {
            // SAFETY: the layouts are the same. The reference is gone, and nothing else needs a drop.
            drop(unsafe { Box::from_raw(Box::into_raw(self).cast::<ManuallyDrop<Self>>()) });
        } else {
            drop_in_turn(move || drop(self));
        }
    }
}

impl<S: Resource> Drop for Import<S> {
    fn drop(&mut self) {
        // The claim goes first: once the memory is freed, another array may get its address.
        self.claim = None;
        // SAFETY: `held` is not used after this.
        lifecycle::drop_attached(unsafe { ManuallyDrop::take(&mut self.held) });
    }
}

/// Claims the memory, and makes a tensor that keeps `object` and `resource` alive.
///
/// # Safety
///
/// Together they keep the descriptor's span valid. Unless it is read-only, its producer allows
/// writes.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn adopt(
    object: &Bound<'_, PyAny>,
    descriptor: Descriptor,
    resource: impl Resource,
) -> PyResult<ManagedTensor> {
    // SAFETY: the caller's promise is the same.
    unsafe { adopt_if(object, descriptor, resource, || Ok(())) }
}

/// As [`adopt`], unless `guard` refuses.
///
/// # Safety
///
/// As for [`adopt`].
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) unsafe fn adopt_if(
    object: &Bound<'_, PyAny>,
    descriptor: Descriptor,
    resource: impl Resource,
    guard: impl FnOnce() -> PyResult<()>,
) -> PyResult<ManagedTensor> {
    let span = Span::of(&descriptor);
    // Dropping the descriptor after a panic would need its address, and so keep it out of
    // registers.
    let descriptor = ManuallyDrop::new(descriptor);
    let owner = keep(object, span, resource, guard);
    let descriptor = ManuallyDrop::into_inner(descriptor);
    let owner = Owner::custom(owner?);
    // SAFETY: the owner covers the descriptor. The caller vouches that the memory is alive, the
    // claim keeps other Rust code from conflicting with it, and foreign code is trusted not to.
    Ok(unsafe { ManagedTensor::from_parts(descriptor, owner) })
}

#[inline(never)]
fn keep(
    object: &Bound<'_, PyAny>,
    span: Span,
    resource: impl Resource,
    guard: impl FnOnce() -> PyResult<()>,
) -> PyResult<Box<dyn CustomOwner>> {
    lifecycle::catch_up(object.py())?;
    guard()?;
    // Allocating first lets the owner be built in place.
    let mut import = Box::new_uninit();
    let Some(claim) = Claim::shared(Registry::get(object.py())?, span) else {
        return Err(Claim::conflict().into());
    };
    let held = ManuallyDrop::new((resource, Reference(ManuallyDrop::new(object.clone().unbind()))));
    import.write(Import { claim: Some(claim), held });
    // SAFETY: it was just written.
    Ok(unsafe { import.assume_init() })
}

/// Imports this module's own `Tensor` directly, which keeps its stream and its hook.
pub(super) fn adopt_own(tensor: &Bound<'_, Tensor>) -> PyResult<ManagedTensor> {
    let shared = tensor.get().shared();
    let mut descriptor = shared.descriptor().clone();
    // While Python had the memory, a device may have started work on it.
    descriptor.return_to_device();
    descriptor.make_versioned();
    let resource = Own { _shared: Arc::clone(shared), hook: shared.hook().map(NonNull::from) };
    // SAFETY: `shared` owns the memory, and lends it to Python with this very flag.
    unsafe { adopt(tensor, descriptor, resource) }
}

/// Converts a claimed tensor. If a `copy` field copies a large one, the GIL is released meanwhile.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(super) fn into_argument<T: FromDlpack>(
    tensor: ManagedTensor,
) -> Result<T, Rejected<ManagedTensor>> {
    let is_long = const { T::__SIGNATURE.copies } && tensor.descriptor().is_large();
    let address = tensor.descriptor().first().base.addr();
    let _runner = is_long.then(move || CopyRunner::new(address, lifecycle::without_gil));
    T::from_dlpack(tensor)
}
