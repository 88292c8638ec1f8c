//! What the holder of a descriptor may do with its memory.

use super::Descriptor;
use crate::value::Stream;

impl Descriptor {
    #[inline]
    pub(crate) fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// Whether it came with no flags, which is then the only reason that it is read-only.
    #[inline]
    pub(crate) fn is_legacy(&self) -> bool {
        self.legacy
    }

    /// Whether other Rust code may have borrowed the gaps, so that nothing may span them.
    #[inline]
    pub(crate) fn has_private_gaps(&self) -> bool {
        self.private_gaps
    }

    /// Whether the host may read the memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn is_on_host(&self) -> bool {
        self.device.is_host() || (self.device.is_managed() && self.synchronized)
    }

    /// The stream on which the data is ready.
    #[inline]
    pub(crate) fn stream(&self) -> Stream {
        self.stream
    }

    /// Gives up the right to write, for good.
    #[inline]
    pub(crate) fn make_read_only(&mut self) {
        (self.read_only, self.legacy) = (true, false);
    }

    /// Settles a legacy tensor's flag as it stands, so that `assume_writable` cannot change it.
    #[inline]
    pub(crate) fn make_versioned(&mut self) {
        self.legacy = false;
    }

    /// Gives up the right to read the gaps, if there are any.
    #[inline]
    pub(crate) fn make_gaps_private(&mut self) {
        self.private_gaps = self.layout.has_gaps();
    }

    /// Gives up the host's right to read managed memory, on which a device may now be working.
    #[inline]
    pub(crate) fn return_to_device(&mut self) {
        self.synchronized = false;
    }

    /// Grants or refuses the right to write.
    ///
    /// # Safety
    ///
    /// If `writable`, the memory's producer allows writes to the elements, and the descriptor is
    /// used only with an owner or a borrow that is *exclusive*, in the terms of [`crate::tensor`].
    #[inline]
    pub(crate) unsafe fn set_writable(&mut self, writable: bool) {
        self.read_only = !writable;
    }

    /// Grants or refuses the host's right to read managed memory.
    ///
    /// # Safety
    ///
    /// If `synchronized`, no device is writing to the memory, and none starts before
    /// [`return_to_device`](Self::return_to_device).
    #[inline]
    pub(crate) unsafe fn set_synchronized(&mut self, synchronized: bool) {
        self.synchronized = synchronized;
    }

    /// # Safety
    ///
    /// All work that writes to the memory is done, or is ordered before the end of `stream`, which
    /// lasts as long as the memory is used through this descriptor.
    #[inline]
    pub(crate) unsafe fn set_stream(&mut self, stream: Stream) {
        self.stream = stream;
    }
}
