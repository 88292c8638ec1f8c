//! Borrowed tensors, shared and mutable.

use core::fmt;
use core::marker::PhantomData;

use super::accessors::accessors;
use super::descriptor::{Descriptor, null_tensor};
use super::owner::Owner;
use crate::driver::{DeviceOwner, Driver};
use crate::error::{Error, Remedy};
use crate::ffi::DLTensor;
use crate::value::{Element, Stream};

/// A tensor that is borrowed to be read. It is always read-only.
///
/// It comes from [`ManagedTensor::view`](crate::ManagedTensor::view), from [`AsDlpack`](crate::AsDlpack), or from a C pointer.
///
/// ```
/// use dlpack_runtime::AsDlpack;
///
/// let samples = vec![0.5_f32, 1.5];
/// let view = samples.as_dlpack()?;
/// assert_eq!(view.with_raw(|tensor| tensor.ndim), 1);
/// assert_eq!(view.as_slice::<f32>()?.as_ptr(), samples.as_ptr());
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[derive(Clone)]
pub struct TensorView<'a> {
    descriptor: Descriptor,
    owner: Option<&'a Owner>,
}

impl<'a> TensorView<'a> {
    /// # Safety
    ///
    /// A borrow for `'a` covers the descriptor, and nothing writes through that borrow meanwhile.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn new(mut descriptor: Descriptor, owner: Option<&'a Owner>) -> Self {
        descriptor.make_read_only();
        Self { descriptor, owner }
    }

    /// Borrows a C tensor. Its header is copied, and need not outlive the call.
    ///
    /// # Errors
    ///
    /// If the pointer is null, the rank is above 64, or the header is malformed.
    ///
    /// # Safety
    ///
    /// `pointer` is null or points to a DLPack tensor. For `'a` its memory, from the lowest element
    /// to the highest, stays valid and initialised, and nothing writes to it.
    #[inline]
    pub unsafe fn from_raw(pointer: *const DLTensor) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the header.
        let descriptor = unsafe { read(pointer) }?;
        // SAFETY: the caller vouches for the memory.
        Ok(unsafe { Self::new(descriptor, None) })
    }

    accessors!();

    /// Whether the two tensors' memory may intersect. Gaps between elements count as memory.
    pub fn overlaps(&self, other: &TensorView<'_>) -> bool {
        self.descriptor.overlaps(&other.descriptor)
    }

    /// Calls `call` with a C header, which is valid until it returns. C must not write through it.
    #[inline]
    pub fn with_raw<R>(&self, call: impl FnOnce(&DLTensor) -> R) -> R {
        call(&self.descriptor.to_raw())
    }

    /// The elements of a contiguous host tensor of any rank, in row-major order.
    ///
    /// # Errors
    ///
    /// If the dtype, the device, the layout or the alignment does not allow a slice of `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn as_slice<T: Element>(&self) -> Result<&'a [T], Error> {
        check_row_major(&self.descriptor)?;
        self.span(false)
    }

    /// Everything from the lowest element to the highest.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn span<T: Element>(&self, as_bytes: bool) -> Result<&'a [T], Error> {
        // SAFETY: the memory is alive and frozen for `'a`.
        let slice = unsafe { self.descriptor.slice(as_bytes) }?;
        // SAFETY: `slice` proved that these are aligned, valid `T`s, and they are frozen for `'a`.
        Ok(unsafe { slice.as_ref() })
    }

    #[inline]
    pub(crate) fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    #[inline]
    pub(super) fn into_descriptor(self) -> Descriptor {
        self.descriptor
    }

    #[inline]
    pub(crate) fn owner(&self) -> Option<&'a Owner> {
        self.owner
    }

    /// Makes later work on `waiter` wait until the data is ready.
    pub(crate) fn order_before(&self, waiter: Stream) -> Result<(), Error> {
        if waiter == self.stream() || self.device().is_host() || self.descriptor.span_bytes() == 0 {
            return Ok(());
        }
        self.with_hook(|hook| hook.make_wait(self.stream(), waiter))
    }

    /// Makes the data ready on `target`, and gives the stream that the memory must report from now on.
    pub(crate) fn hand_to(&self, target: Stream) -> Result<Stream, Error> {
        if target == self.stream() || self.device().is_host() {
            return Ok(self.stream());
        }
        target.check_lasting()?;
        self.order_before(target).map(|()| target)
    }

    /// Calls `call` with the stream hooks of the memory, which refuse if it has none.
    pub(crate) fn with_hook(
        &self,
        call: impl FnOnce(&dyn DeviceOwner) -> Result<(), Error>,
    ) -> Result<(), Error> {
        match (self.owner.and_then(Owner::hook), Driver::of(self.device())) {
            (Some(hook), _) => call(hook),
            (None, Some(driver)) => call(&driver),
            (None, None) => call(&()),
        }
    }
}

/// A tensor that is borrowed to be written. No two of its elements overlap.
///
/// It comes from [`ManagedTensor::view_mut`](crate::ManagedTensor::view_mut), from [`AsDlpackMut`](crate::AsDlpackMut), or from a C
/// pointer.
pub struct TensorViewMut<'a> {
    descriptor: Descriptor,
    owner: Option<&'a Owner>,
    borrow: PhantomData<&'a mut [u8]>,
}

impl<'a> TensorViewMut<'a> {
    /// Checks that the tensor is writable, and upgrades the owner's claim.
    ///
    /// # Safety
    ///
    /// The caller gives up a borrow for `'a` that covers the descriptor. Its claim, if it has one, is
    /// `owner`'s.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn new(
        descriptor: Descriptor,
        owner: Option<&'a Owner>,
    ) -> Result<Self, Error> {
        descriptor.check_writable()?;
        owner.map_or(Ok(()), Owner::upgrade)?;
        Ok(Self { descriptor, owner, borrow: PhantomData })
    }

    /// Borrows a C tensor. Its header is copied, and need not outlive the call.
    ///
    /// # Errors
    ///
    /// If the pointer is null, the rank is above 64, the header is malformed, elements overlap or
    /// axes interleave.
    ///
    /// # Safety
    ///
    /// As for [`TensorView::from_raw`]. Besides, the elements may be written, and for `'a` nothing
    /// else reads them.
    #[inline]
    pub unsafe fn from_raw(pointer: *mut DLTensor) -> Result<Self, Error> {
        // SAFETY: the caller vouches for the header.
        let descriptor = unsafe { read(pointer) }?;
        // SAFETY: the caller vouches for the memory.
        unsafe { Self::new(descriptor, None) }
    }

    accessors!();

    /// Reborrows the tensor to read it.
    #[inline]
    pub fn view(&self) -> TensorView<'_> {
        // SAFETY: the memory is alive, and writing to it takes `self` or `&mut self`.
        unsafe { TensorView::new(self.descriptor.clone(), self.owner) }
    }

    /// Reborrows the tensor to write to it, so that this view can be used again afterwards.
    #[inline]
    pub fn view_mut(&mut self) -> TensorViewMut<'_> {
        TensorViewMut {
            descriptor: self.descriptor.clone(),
            owner: self.owner,
            borrow: PhantomData,
        }
    }

    /// Whether the two tensors' memory may intersect. Gaps between elements count as memory.
    pub fn overlaps(&self, other: &TensorView<'_>) -> bool {
        self.descriptor.overlaps(&other.descriptor)
    }

    /// Calls `call` with a C header, which is valid until it returns. C may write to the elements,
    /// but not to the shape or strides.
    #[inline]
    pub fn with_raw<R>(&mut self, call: impl FnOnce(&mut DLTensor) -> R) -> R {
        call(&mut self.descriptor.to_raw())
    }

    /// The elements of a contiguous host tensor of any rank, in row-major order.
    ///
    /// # Errors
    ///
    /// If the dtype, the device, the layout or the alignment does not allow a slice of `T`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn into_slice<T: Element>(self) -> Result<&'a mut [T], Error> {
        let written = |error: Error| error.written(true);
        check_row_major(&self.descriptor).map_err(written)?;
        // SAFETY: the memory is alive and exclusive for `'a`.
        let mut slice = unsafe { self.descriptor.slice_mut(false) }.map_err(written)?;
        // SAFETY: `slice_mut` proved that these are distinct, valid, writable `T`s, and `self` is gone.
        Ok(unsafe { slice.as_mut() })
    }

    /// As [`into_slice`](Self::into_slice), and the view can be used again afterwards.
    ///
    /// # Errors
    ///
    /// As there.
    #[inline]
    pub fn as_mut_slice<T: Element>(&mut self) -> Result<&mut [T], Error> {
        self.view_mut().into_slice()
    }

    #[inline]
    pub(crate) fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    #[inline]
    pub(crate) fn owner(&self) -> Option<&'a Owner> {
        self.owner
    }
}

/// # Safety
///
/// `pointer` is null or points to a DLPack tensor.
#[inline]
unsafe fn read(pointer: *const DLTensor) -> Result<Descriptor, Error> {
    // SAFETY: the caller vouches for the pointer.
    let raw = unsafe { pointer.as_ref() }.ok_or_else(null_tensor)?;
    // SAFETY: a DLPack tensor's shape and strides are null or have `ndim` values.
    unsafe { Descriptor::read(raw, Some(0)) }
}

#[inline]
fn check_row_major(descriptor: &Descriptor) -> Result<(), Error> {
    if descriptor.layout().is_row_major() {
        return Ok(());
    }
    Err(descriptor.layout_error(
        "a contiguous row-major tensor",
        Remedy::CONTIGUOUS
            .or_in_rust("call `copy` on the view first")
            .if_written(Remedy::CONTIGUOUS),
    ))
}

impl fmt::Debug for TensorView<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.descriptor.debug("TensorView", f)
    }
}

impl fmt::Debug for TensorViewMut<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.descriptor.debug("TensorViewMut", f)
    }
}
