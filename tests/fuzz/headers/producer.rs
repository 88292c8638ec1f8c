//! A foreign producer. Its deleter frees all that the header points to, so a later use is caught.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_runtime::ffi::{DLManagedTensor, DLManagedTensorVersioned, DLTensor};
use dlpack_runtime::{Error, ManagedTensor};

use crate::header::Header;

struct Context {
    _memory: Vec<u8>,
    _axes: [Option<Vec<i64>>; 2],
    deletions: Arc<AtomicUsize>,
}

/// Varied bytes. Those of an even seed are valid booleans.
pub fn noise(len: usize, seed: u8) -> Vec<u8> {
    let mask = if seed & 1 == 0 { 1 } else { 255 };
    let byte = |i: usize| ((i as u32 + u32::from(seed)).wrapping_mul(0x9E37_79B9) >> 24) as u8;
    (0..len).map(|i| byte(i) & mask).collect()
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
    let mut axes = [header.shape.clone(), header.strides.clone()];
    let [shape, strides] =
        axes.each_mut().map(|list| list.as_mut().map_or(ptr::null_mut(), Vec::as_mut_ptr));
    let dl_tensor = DLTensor {
        data: data.cast(),
        device: header.device.into(),
        ndim: header.ndim,
        dtype: header.dtype.into(),
        shape,
        strides,
        byte_offset: header.byte_offset,
    };
    let context = Context { _memory: memory, _axes: axes, deletions };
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
