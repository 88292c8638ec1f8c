//! PyTorch's stable C interface, which from 2.16 tells a tensor's negative bit. Python's `is_neg`
//! releases and retakes the GIL, and so costs a third of an import.
//!
//! The types are those of `torch/csrc/stable/c/shim.h`. Each function gives 0 on success.

use core::ffi::{CStr, c_void};
use core::mem::transmute;
use core::ptr::{self, NonNull};

use pyo3::prelude::*;

type Ask = unsafe extern "C" fn(*mut c_void, *mut bool) -> i32;
type FromObject = unsafe extern "C" fn(*mut c_void, *mut *mut c_void) -> i32;
type Delete = unsafe extern "C" fn(*mut c_void) -> i32;

pub(super) struct Shim {
    from_object: FromObject,
    is_neg: Ask,
    delete: Delete,
}

impl Shim {
    /// Gives `None` unless a PyTorch with these functions is loaded, and `tensor` is one of its own.
    pub(super) fn find(tensor: &Bound<'_, PyAny>) -> Option<Self> {
        let symbol = loaded_symbols()?;
        let is_tensor = symbol(c"torch_is_tensor_pyobject")?;
        let (from_object, is_neg, delete) = (
            symbol(c"torch_tensor_from_pyobject")?,
            symbol(c"torch_is_neg")?,
            symbol(c"aoti_torch_delete_tensor_object")?,
        );
        // SAFETY: this is the symbol's type in PyTorch's header, which is stable.
        let is_tensor = unsafe { transmute::<NonNull<c_void>, Ask>(is_tensor) };
        let shim = Self {
            // SAFETY: likewise.
            from_object: unsafe { transmute::<NonNull<c_void>, FromObject>(from_object) },
            // SAFETY: likewise.
            is_neg: unsafe { transmute::<NonNull<c_void>, Ask>(is_neg) },
            // SAFETY: likewise.
            delete: unsafe { transmute::<NonNull<c_void>, Delete>(delete) },
        };
        let mut is_its_own = false;
        // SAFETY: it takes any object, on a thread that holds the GIL.
        let status = unsafe { is_tensor(tensor.as_ptr().cast(), &mut is_its_own) };
        (status == 0 && is_its_own).then_some(shim)
    }

    /// Gives `None` if PyTorch fails, so that Python can be asked for the reason.
    #[inline]
    pub(super) fn is_neg(&self, tensor: &Bound<'_, PyAny>) -> Option<bool> {
        let (mut handle, mut answer) = (ptr::null_mut(), false);
        // SAFETY: the thread holds the GIL, and the function refuses an object that is no tensor.
        if unsafe { (self.from_object)(tensor.as_ptr().cast(), &mut handle) } != 0 {
            return None;
        }
        // SAFETY: that gave a new handle.
        let status = unsafe { (self.is_neg)(handle, &mut answer) };
        // SAFETY: the handle is ours, and is not used again.
        unsafe { (self.delete)(handle) };
        (status == 0).then_some(answer)
    }
}

/// PyTorch's symbols are not global, so they are looked up in its library, which then stays loaded.
#[cfg(target_os = "linux")]
fn loaded_symbols() -> Option<impl Fn(&CStr) -> Option<NonNull<c_void>>> {
    let (name, flags) = (c"libtorch_cpu.so", libc::RTLD_LAZY | libc::RTLD_NOLOAD);
    // SAFETY: with `RTLD_NOLOAD` nothing new is loaded, so no initialiser runs.
    let library = NonNull::new(unsafe { libc::dlopen(name.as_ptr(), flags) })?;
    // SAFETY: the handle is never closed, and the name ends in a NUL.
    Some(move |name: &CStr| NonNull::new(unsafe { libc::dlsym(library.as_ptr(), name.as_ptr()) }))
}

#[cfg(not(target_os = "linux"))]
fn loaded_symbols() -> Option<fn(&CStr) -> Option<NonNull<c_void>>> {
    None
}
