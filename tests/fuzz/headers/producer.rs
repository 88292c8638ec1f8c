//! A foreign producer. Its deleter frees all that the header points to, so a later use is caught.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_fuzz::header::Header;
use dlpack_runtime::ffi::{DLManagedTensor, DLManagedTensorVersioned};
use dlpack_runtime::{Error, ManagedTensor};

struct Context {
    _memory: Vec<u8>,
    _lists: Header,
    deletions: Arc<AtomicUsize>,
}

/// # Safety
///
/// The caller reads or writes the tensor's elements only if they lie inside `memory`.
pub unsafe fn import(
    header: &Header,
    data: *mut u8,
    memory: Vec<u8>,
    deletions: Arc<AtomicUsize>,
) -> Result<ManagedTensor, Error> {
    let mut lists = header.clone();
    let dl_tensor = lists.raw(data);
    let context = Context { _memory: memory, _lists: lists, deletions };
    let manager_ctx = Box::into_raw(Box::new(context)).cast();
    match header.version {
        Some((version, flags)) => {
            let deleter = Some(delete as _);
            let managed =
                DLManagedTensorVersioned { version, manager_ctx, deleter, flags, dl_tensor };
            // SAFETY: the tensor is new, and the caller minds its elements.
            unsafe { ManagedTensor::from_raw(Box::into_raw(Box::new(managed))) }
        }
        None => {
            let managed = DLManagedTensor { dl_tensor, manager_ctx, deleter: Some(delete_legacy) };
            // SAFETY: likewise.
            unsafe { ManagedTensor::from_raw_legacy(Box::into_raw(Box::new(managed))) }
        }
    }
}

macro_rules! deleter {
    ($name:ident, $Managed:ty) => {
        unsafe extern "C" fn $name(managed: *mut $Managed) {
            // SAFETY: `import` boxed the header.
            let managed = unsafe { Box::from_raw(managed) };
            // SAFETY: and its context.
            let context = unsafe { Box::from_raw(managed.manager_ctx.cast::<Context>()) };
            context.deletions.fetch_add(1, Ordering::Relaxed);
        }
    };
}

deleter!(delete, DLManagedTensorVersioned);
deleter!(delete_legacy, DLManagedTensor);
