//! The owner of one DLPack tensor.

use core::{fmt, mem};

use super::accessors::accessors;
use super::descriptor::Descriptor;
use super::loan::{Link, Loan};
use super::owner::{Lender, Owner};
use super::view::{TensorView, TensorViewMut};
use crate::error::Error;
use crate::value::Stream;

/// The one owner of a DLPack tensor. Dropping it runs the producer's deleter.
///
/// It comes from [`IntoDlpack`](crate::IntoDlpack), from Python, or from a C pointer, and its header
/// has been validated.
///
/// ```
/// use dlpack_runtime::{DataType, IntoDlpack};
///
/// let mut tensor = vec![1.0_f32, 2.0].into_dlpack()?;
/// assert_eq!((tensor.dtype(), tensor.shape()), (DataType::F32, &[2][..]));
///
/// tensor.view_mut()?.into_slice::<f32>()?[0] = 5.0;
/// assert_eq!(tensor.view().as_slice::<f32>()?, [5.0, 2.0]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct ManagedTensor {
    pub(super) descriptor: Descriptor,
    pub(super) owner: Owner,
}

impl ManagedTensor {
    /// # Safety
    ///
    /// `owner` covers the descriptor, whose gaps are not private.
    #[inline]
    pub(crate) unsafe fn from_parts(descriptor: Descriptor, owner: Owner) -> Self {
        Self { descriptor, owner }
    }

    #[inline]
    pub(crate) fn into_parts(self) -> (Descriptor, Owner) {
        (self.descriptor, self.owner)
    }

    #[inline]
    pub(crate) fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    accessors!();

    /// Borrows the tensor to read it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn view(&self) -> TensorView<'_> {
        // SAFETY: the owner covers the descriptor, and writing through it takes `&mut self`.
        unsafe { TensorView::new(self.descriptor.clone(), Some(&self.owner)) }
    }

    /// Borrows the tensor to write to it.
    ///
    /// # Errors
    ///
    /// If it is read-only or legacy, if its elements overlap or its axes interleave, or if it came
    /// from Python and other Rust code has borrowed the same memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub fn view_mut(&mut self) -> Result<TensorViewMut<'_>, Error> {
        self.lend().into_view_mut()
    }

    /// Makes a legacy tensor writable. It does nothing to a versioned one, which has its own flag.
    ///
    /// # Safety
    ///
    /// The producer allows writes to this memory, and nothing else uses it while Rust does. That is
    /// false for JAX and TensorFlow, whose arrays are immutable.
    pub unsafe fn assume_writable(&mut self) {
        if self.descriptor.is_legacy() {
            // SAFETY: the caller vouches for the producer, and that the owner is exclusive.
            unsafe { self.descriptor.set_writable(true) };
        }
    }

    /// States the stream on which the data is ready, for a tensor that came from a raw pointer.
    ///
    /// # Safety
    ///
    /// All work that writes to the memory is done, or is ordered before the end of `stream`. That
    /// stream lasts as long as the memory, which one that other memory reports need not.
    pub unsafe fn set_stream(&mut self, stream: Stream) {
        // SAFETY: the caller's promise is the same.
        unsafe { self.descriptor.set_stream(stream) };
    }

    /// Makes the data ready on `stream`, by having it wait for the tensor's current stream. Managed
    /// memory is then the device's again.
    ///
    /// # Errors
    ///
    /// If the two streams differ and the memory has no [hook](crate::DeviceOwner), or the hook fails.
    pub fn move_to_stream(&mut self, stream: Stream) -> Result<(), Error> {
        let stream = self.view().hand_to(stream)?;
        // SAFETY: `hand_to` gives the stream on which it has made the data ready.
        unsafe { self.descriptor.set_stream(stream) };
        self.return_to_device();
        Ok(())
    }

    /// Makes managed memory the device's again, until the next [`synchronize`](Self::synchronize).
    pub(crate) fn return_to_device(&mut self) {
        self.descriptor.return_to_device();
    }

    /// Waits until the work on the tensor's stream is done. Managed memory is then host memory.
    ///
    /// # Errors
    ///
    /// If the memory is not on the host and has no [hook](crate::DeviceOwner), or the hook fails.
    pub fn synchronize(&mut self) -> Result<(), Error> {
        if !self.descriptor.is_on_host() {
            self.view().with_hook(|hook| hook.synchronize(self.stream()))?;
            // SAFETY: the hook has waited for the device. New work that writes must come through this
            // tensor, which first returns it to the device. Whoever shares the memory can only read.
            unsafe { self.descriptor.set_synchronized(true) };
        }
        Ok(())
    }

    /// Gives up the right to write, for good.
    pub(crate) fn into_read_only(mut self) -> Self {
        self.descriptor.make_read_only();
        self
    }

    /// The owner, to take or put back.
    ///
    /// # Safety
    ///
    /// If the caller replaces the owner, it keeps `self` from all use until it restores or vacates it.
    #[inline]
    pub(crate) unsafe fn owner_mut(&mut self) -> &mut Owner {
        &mut self.owner
    }

    /// Lends the tensor with all the rights that it has.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn lend(&mut self) -> Loan<'_> {
        let descriptor = self.descriptor.clone();
        // SAFETY: the owner covers the descriptor, and the link borrows it exclusively.
        unsafe { Loan::new(descriptor, Link::Exclusive(self)) }
    }

    /// Prepares the tensor for Python: moves claimed memory out of any exported value, and ends the
    /// claim. Returns whether it did.
    ///
    /// # Safety
    ///
    /// The caller does not read or write the memory afterwards without a new claim.
    pub(crate) unsafe fn hand_over(&mut self) -> bool {
        // SAFETY: the caller's promise is the same.
        unsafe { self.owner.end_claim() }
    }
}

impl Lender for ManagedTensor {
    #[inline]
    fn owner(&self) -> &Owner {
        &self.owner
    }

    fn vacate(&mut self) -> Owner {
        let empty = Self { descriptor: self.descriptor.emptied(), owner: Owner::NONE };
        mem::replace(self, empty).owner
    }
}

impl fmt::Debug for ManagedTensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.descriptor.debug("ManagedTensor", f)
    }
}
