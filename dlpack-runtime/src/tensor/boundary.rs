//! What a C boundary that is written by hand needs: a pointer that owns, and a header that borrows.

use core::cell::UnsafeCell;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;
use core::ptr::{self, NonNull};

use super::descriptor::{Descriptor, null_tensor, wrong_version};
use super::managed::ManagedTensor;
use super::view::{TensorView, TensorViewMut};
use crate::error::{Error, Rejected};
use crate::ffi::{DLManagedTensor, DLManagedTensorVersioned, DLPACK_MAJOR_VERSION, DLTensor};
use crate::value::Stream;

/// An owned `DLManagedTensorVersioned*`, or null, as a parameter or the result of an `extern "C"` function.
///
/// Dropping it runs the deleter, so a function that returns early leaks no argument. Foreign code that
/// passes or returns one makes the promises of [`ManagedTensor::from_raw`].
///
/// ```
/// use dlpack_runtime::{IntoDlpack, RawManagedTensor};
///
/// extern "C" fn rank(tensor: RawManagedTensor) -> i32 {
///     tensor.into_tensor().map_or(-1, |tensor| tensor.ndim() as i32)
/// }
///
/// assert_eq!(rank(RawManagedTensor::new(vec![1_u8, 2].into_dlpack()?)?), 1);
/// assert_eq!(rank(RawManagedTensor::NULL), -1);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[derive(Debug)]
#[repr(transparent)]
#[must_use = "dropping it releases the tensor"]
pub struct RawManagedTensor(*mut DLManagedTensorVersioned);

// SAFETY: it owns its tensor, whose deleter may be called on any thread.
unsafe impl Send for RawManagedTensor {}
// SAFETY: `&self` gives only the address.
unsafe impl Sync for RawManagedTensor {}

impl RawManagedTensor {
    /// No tensor, as the result of a function that failed.
    pub const NULL: Self = Self(ptr::null_mut());

    /// Gives a tensor up, as [`ManagedTensor::into_raw`] does. A pointer names no stream, so data on a
    /// device is first made ready on the legacy default.
    ///
    /// # Errors
    ///
    /// As for [`ManagedTensor::move_to_stream`], so never on the host.
    pub fn new(mut tensor: ManagedTensor) -> Result<Self, Rejected<ManagedTensor>> {
        match tensor.move_to_stream(Stream::LEGACY_DEFAULT) {
            Ok(()) => Ok(Self(tensor.into_raw())),
            Err(error) => Err(Rejected::new(error, tensor)),
        }
    }

    /// Validates the tensor. If that fails, its deleter has been called.
    ///
    /// # Errors
    ///
    /// As for [`ManagedTensor::from_raw`].
    pub fn into_tensor(self) -> Result<ManagedTensor, Error> {
        // SAFETY: the pointer is null, or came with these promises from `new` or from foreign code.
        // This value was its one owner, and is not dropped.
        unsafe { ManagedTensor::from_raw(ManuallyDrop::new(self).0) }
    }
}

impl Drop for RawManagedTensor {
    fn drop(&mut self) {
        if self.0.is_null() {
            return;
        }
        // SAFETY: this owns a tensor, and the deleter is at the same place in every version.
        if let Some(deleter) = unsafe { (*self.0).deleter } {
            // SAFETY: it is the tensor's own deleter, and a drop runs once.
            unsafe { deleter(self.0) }
        }
    }
}

/// A C header of a view, which it keeps borrowed. Its pointers are valid until it is moved or dropped.
///
/// C may write to the elements only if it came from [`TensorViewMut::header`], and never to the shape or
/// strides.
///
/// ```
/// use dlpack_runtime::AsDlpack;
/// use dlpack_runtime::ffi::DLTensor;
/// # unsafe extern "C" fn same_rank(a: *const DLTensor, b: *const DLTensor) -> bool { unsafe { (*a).ndim == (*b).ndim } }
///
/// let (a, b) = (vec![1.0_f32], vec![2_u8]);
/// let (a, b) = (a.as_dlpack()?, b.as_dlpack()?);
/// // SAFETY: it only reads the two headers, which last to the end of the statement.
/// assert!(unsafe { same_rank(a.header().as_ptr(), b.header().as_ptr()) });
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[derive(Debug)]
pub struct TensorHeader<'a> {
    managed: UnsafeCell<DLManagedTensor>,
    /// The shape and strides are the descriptor's own.
    view: PhantomData<&'a Descriptor>,
}

impl<'a> TensorHeader<'a> {
    fn new(descriptor: &'a Descriptor) -> Self {
        let (dl_tensor, manager_ctx) = (descriptor.to_raw(), ptr::null_mut());
        let managed = UnsafeCell::new(DLManagedTensor { dl_tensor, manager_ctx, deleter: None });
        Self { managed, view: PhantomData }
    }

    /// The header as a `DLTensor*`.
    pub fn as_ptr(&self) -> *mut DLTensor {
        // It is the first field.
        self.as_managed_ptr().cast()
    }

    /// The header as a legacy `DLManagedTensor*` with no deleter, for a function that only borrows one.
    pub fn as_managed_ptr(&self) -> *mut DLManagedTensor {
        self.managed.get()
    }
}

/// With it the borrow lasts until the drop, and not just until the last pointer was taken.
impl Drop for TensorHeader<'_> {
    fn drop(&mut self) {}
}

impl TensorView<'_> {
    /// Borrows a managed tensor, and checks its version. Its header is copied, and its deleter is not called.
    ///
    /// # Errors
    ///
    /// As for [`ManagedTensor::from_raw`].
    ///
    /// # Safety
    ///
    /// As for [`from_raw`](Self::from_raw).
    pub unsafe fn from_raw_versioned(
        pointer: *const DLManagedTensorVersioned,
    ) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the header.
        let descriptor = unsafe { read_versioned(pointer) }?;
        // SAFETY: the caller vouches for the memory.
        Ok(unsafe { Self::new(descriptor, None) })
    }

    /// A header to pass to C, which must not write to the elements.
    pub fn header(&self) -> TensorHeader<'_> {
        TensorHeader::new(self.descriptor())
    }
}

impl TensorViewMut<'_> {
    /// Borrows a managed tensor, and checks its version and that it is not read-only. Its header is copied,
    /// and its deleter is not called.
    ///
    /// # Errors
    ///
    /// As for [`ManagedTensor::from_raw`], or if it is read-only, or elements overlap.
    ///
    /// # Safety
    ///
    /// As for [`TensorView::from_raw`]. Besides, unless the tensor is flagged read-only, nothing else reads
    /// its elements while the view lasts.
    pub unsafe fn from_raw_versioned(
        pointer: *mut DLManagedTensorVersioned,
    ) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the header.
        let descriptor = unsafe { read_versioned(pointer) }?;
        // SAFETY: the caller vouches for the memory, and the descriptor has the producer's flag.
        unsafe { Self::new(descriptor, None) }
    }

    /// A header to pass to C, which may write to the elements.
    pub fn header(&mut self) -> TensorHeader<'_> {
        TensorHeader::new(self.descriptor())
    }
}

/// # Safety
///
/// `pointer` is null or points to a versioned DLPack tensor.
unsafe fn read_versioned(pointer: *const DLManagedTensorVersioned) -> Result<Descriptor, Error> {
    let tensor = NonNull::new(pointer.cast_mut()).ok_or_else(null_tensor)?;
    // SAFETY: the version is at the same place in every version.
    let version = unsafe { (*pointer).version };
    if version.major != DLPACK_MAJOR_VERSION {
        return Err(wrong_version(version.major, version.minor));
    }
    // SAFETY: with this major version the whole struct may be read.
    let DLManagedTensorVersioned { flags, ref dl_tensor, .. } = *unsafe { tensor.as_ref() };
    // SAFETY: a DLPack tensor's shape and strides are null or have `ndim` values, and these are its
    // producer's flags.
    unsafe { Descriptor::read(dl_tensor, Some(flags)) }
}
