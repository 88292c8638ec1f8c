//! The door to C: managed tensors from and to raw pointers, versioned and legacy.

use alloc::boxed::Box;
use core::mem::{self, ManuallyDrop};
use core::ptr::{self, NonNull};

use super::descriptor::{Descriptor, null_tensor, wrong_version};
use super::export::export;
use super::managed::ManagedTensor;
use super::owner::Owner;
use super::teardown;
use crate::error::{Error, Rejected, Remedy, error, out_of_line};
use crate::ffi::{DLManagedTensor, DLManagedTensorVersioned, DLPACK_MAJOR_VERSION, DLPackVersion};
use crate::value::Device;

impl ManagedTensor {
    /// Takes over a versioned tensor. If that fails, its deleter has been called.
    ///
    /// ```
    /// use dlpack_runtime::{IntoDlpack, ManagedTensor};
    ///
    /// let pointer = vec![1_i32, 2, 3].into_dlpack()?.into_raw();
    /// // SAFETY: `into_raw` gave up this tensor, and nothing else has it.
    /// let tensor = unsafe { ManagedTensor::from_raw(pointer) }?;
    /// assert_eq!(tensor.shape(), [3]);
    /// # Ok::<(), dlpack_runtime::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the pointer is null, the major version is not 1, the rank is above 64, or the header is
    /// malformed.
    ///
    /// # Safety
    ///
    /// `pointer` is null, or is a DLPack tensor that the caller owns and gives up:
    ///
    /// - Its deleter may be called on any thread. Inside the drop of another tensor, that call may
    ///   come after the drop of what holds this one has returned.
    /// - Until then its memory, from the lowest element to the highest, stays valid and initialised.
    /// - Nothing else writes to that memory while Rust borrows it, nor reads it while Rust borrows it
    ///   mutably. A [`Buffer`](crate::Buffer) borrows for as long as it lives.
    /// - On CUDA and ROCm the data is ready on the legacy default stream, unless you call
    ///   [`set_stream`](Self::set_stream).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn from_raw(pointer: *mut DLManagedTensorVersioned) -> Result<Self, Error> {
        let tensor = NonNull::new(pointer).ok_or_else(null_tensor)?;
        // SAFETY: the version and the deleter are at the same place in every version.
        let DLPackVersion { major, minor } = unsafe { (*pointer).version };
        // SAFETY: likewise.
        let deleter = unsafe { (*pointer).deleter };
        if major != DLPACK_MAJOR_VERSION {
            // SAFETY: the caller gives up the tensor, and vouches for its deleter.
            drop(unsafe { Owner::foreign(tensor, deleter, None) });
            return Err(wrong_version(major, minor));
        }
        // SAFETY: with this major version the whole struct is ours to read.
        let DLManagedTensorVersioned { flags, ref dl_tensor, .. } = *unsafe { tensor.as_ref() };
        // SAFETY: the caller gives up the tensor, and vouches for its deleter.
        let owner = unsafe { Owner::foreign(tensor, deleter, Some(flags as u8)) };
        // SAFETY: a DLPack tensor's shape and strides are null or have `ndim` values, and these are
        // its producer's flags.
        let descriptor = unsafe { Descriptor::read(dl_tensor, Some(flags)) }?;
        // SAFETY: the caller vouches that the tensor covers its memory until the deleter runs.
        Ok(unsafe { Self::from_parts(descriptor, owner) })
    }

    /// The quick way to what [`from_raw`](Self::from_raw) gives, for a contiguous tensor on the CPU with
    /// no flag set. It leaves any other to the caller.
    ///
    /// # Safety
    ///
    /// As for [`from_raw`](Self::from_raw).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn from_raw_usual(pointer: *mut DLManagedTensorVersioned) -> Option<Self> {
        let tensor = NonNull::new(pointer)?;
        // SAFETY: the version is at the same place in every version.
        if unsafe { (*pointer).version.major } != DLPACK_MAJOR_VERSION {
            return None;
        }
        // SAFETY: with this major version the whole struct is ours to read.
        let DLManagedTensorVersioned { flags, deleter, ref dl_tensor, .. } =
            *unsafe { tensor.as_ref() };
        if flags != 0 || Device::from(dl_tensor.device) != Device::CPU {
            return None;
        }
        // SAFETY: a DLPack tensor's shape and strides are null or have `ndim` values.
        let descriptor = unsafe { Descriptor::read_usual(dl_tensor) }?;
        // SAFETY: these are its producer's flags.
        let descriptor = unsafe { descriptor.with_flags(Some(0)) };
        // SAFETY: the caller gives up the tensor, and vouches for its deleter.
        let owner = unsafe { Owner::foreign(tensor, deleter, Some(0)) };
        // SAFETY: the caller vouches that the tensor covers its memory until the deleter runs.
        Some(unsafe { Self::from_parts(descriptor, owner) })
    }

    /// Takes over a legacy tensor. If that fails, its deleter has been called.
    ///
    /// It has no flags, so it is read-only unless you call [`assume_writable`](Self::assume_writable).
    ///
    /// # Errors
    ///
    /// If the pointer is null, the rank is above 64, or the header is malformed.
    ///
    /// # Safety
    ///
    /// As for [`from_raw`](Self::from_raw).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn from_raw_legacy(pointer: *mut DLManagedTensor) -> Result<Self, Error> {
        let tensor = NonNull::new(pointer).ok_or_else(null_tensor)?;
        // SAFETY: the caller vouches for the struct.
        let DLManagedTensor { ref dl_tensor, deleter, .. } = *unsafe { tensor.as_ref() };
        // SAFETY: the caller gives up the tensor, and vouches for its deleter.
        let owner = unsafe { Owner::foreign(tensor, deleter, None) };
        // SAFETY: a DLPack tensor's shape and strides are null or have `ndim` values, and these are
        // its producer's flags.
        let descriptor = unsafe { Descriptor::read(dl_tensor, None) }?;
        // SAFETY: the caller vouches that the tensor covers its memory until the deleter runs.
        Ok(unsafe { Self::from_parts(descriptor, owner) })
    }

    /// Gives the tensor to a consumer, which must call its deleter once, on any thread.
    ///
    /// A tensor from [`from_raw`](Self::from_raw) gives back the same pointer. One from Python is
    /// flagged read-only if other Rust code has borrowed its memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[must_use = "the tensor leaks unless its deleter is called"]
    pub fn into_raw(self) -> *mut DLManagedTensorVersioned {
        let Self { mut descriptor, owner } = self;
        // Behind a raw pointer the claim is out of reach, so it must already allow what the flag does.
        if !descriptor.is_read_only() && owner.upgrade().is_err() {
            descriptor.make_read_only();
        }
        match owner.header(descriptor.flags()) {
            Some(header) => {
                mem::forget(owner);
                header
            }
            None => out_of_line(move || Self { descriptor, owner }.wrap()),
        }
    }

    /// Exports a tensor that has no versioned header of its own, or one with other flags.
    fn wrap(self) -> *mut DLManagedTensorVersioned {
        let wrapper = export(self, |tensor| Ok(tensor.lend()));
        let Self { descriptor, owner } = wrapper.expect("a managed tensor always exports");
        ManuallyDrop::new(owner)
            .header(descriptor.flags())
            .expect("a new export has its own header")
    }

    /// Gives the tensor to a legacy consumer, which must call its deleter once, on any thread.
    ///
    /// # Errors
    ///
    /// If the tensor needs a flag, which a legacy tensor cannot carry: it is read-only, or has padded
    /// sub-byte elements.
    pub fn into_raw_legacy(self) -> Result<*mut DLManagedTensor, Rejected<Self>> {
        let allowed = if self.is_read_only() {
            Err(error!(
                ReadOnly,
                remedy = Remedy::in_rust("use `into_raw`, or export a copy"),
                "expected a writable tensor, because a legacy one has no read-only flag"
            ))
        } else if self.descriptor.is_padded() {
            Err(error!(
                DataType,
                remedy = Remedy::in_rust("use `into_raw`"),
                "expected packed elements, because a legacy tensor cannot say that they are padded"
            ))
        } else {
            self.owner.upgrade()
        };
        if let Err(error) = allowed {
            return Err(Rejected::new(error, self));
        }
        let managed = DLManagedTensor {
            dl_tensor: self.descriptor.to_raw(),
            manager_ctx: ptr::null_mut(),
            deleter: Some(delete_legacy),
        };
        let block = Box::into_raw(Box::new(Legacy { managed, tensor: self }));
        // SAFETY: the block is new, and nothing else points to it.
        let Legacy { managed, tensor } = unsafe { &mut *block };
        // The shape and strides have moved.
        managed.dl_tensor = tensor.descriptor.to_raw();
        managed.manager_ctx = block.cast();
        Ok(block.cast())
    }
}

#[repr(C)]
struct Legacy {
    managed: DLManagedTensor,
    tensor: ManagedTensor,
}

unsafe extern "C" fn delete_legacy(managed: *mut DLManagedTensor) {
    if !managed.is_null() {
        // SAFETY: a deleter is called once, with the block that `into_raw_legacy` boxed.
        let block = unsafe { Box::from_raw(managed.cast::<Legacy>()) };
        teardown::run(move || drop(block));
    }
}

#[cfg(test)]
mod tests;
