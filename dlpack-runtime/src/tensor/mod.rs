//! Owners and views: the types that hold a tensor's memory, and the proofs that they rest on.

mod access;
mod allocation;
mod copy;
#[cfg(feature = "cudarc")]
pub(crate) mod cuda;
mod descriptor;
mod export;
mod loan;
mod managed;
mod owner;
mod raw;
mod teardown;
mod view;

pub(crate) use access::{Reading, check_bools};
pub(crate) use allocation::Allocation;
pub(crate) use descriptor::Address;
pub use descriptor::Descriptor;
pub(crate) use export::export;
pub(crate) use loan::{Link, Place};
pub use loan::{Loan, Region};
pub use managed::ManagedTensor;
pub use owner::DeviceOwner;
pub(crate) use owner::{Holder, Keeper, Owner};
#[cfg(feature = "python")]
pub(crate) use teardown::Chain;
pub use view::{TensorView, TensorViewMut};

/// The accessors that the owner and both views share. Each has a `descriptor` field.
macro_rules! accessors {
    () => {
        /// The size of each axis.
        #[inline]
        pub fn shape(&self) -> &[i64] {
            self.descriptor.layout().shape()
        }

        /// The step along each axis, in elements. It is canonical wherever it cannot matter: on an
        /// axis of size 1, and in an empty tensor.
        #[inline]
        pub fn strides(&self) -> &[i64] {
            self.descriptor.layout().strides()
        }

        /// The type of the elements.
        #[inline]
        pub fn dtype(&self) -> $crate::DataType {
            self.descriptor.dtype()
        }

        /// Where the memory is.
        #[inline]
        pub fn device(&self) -> $crate::Device {
            self.descriptor.device()
        }

        /// The stream on which the data is ready.
        #[inline]
        pub fn stream(&self) -> $crate::Stream {
            self.descriptor.stream
        }

        /// Whether writing through this value is forbidden.
        #[inline]
        pub fn is_read_only(&self) -> bool {
            self.descriptor.read_only
        }

        /// Whether the elements lie side by side in row-major order.
        #[inline]
        pub fn is_contiguous(&self) -> bool {
            self.descriptor.layout().is_row_major()
        }

        /// The address of the first element, or null if there is none. On a device with opaque
        /// handles it is the handle, and [`byte_offset`](Self::byte_offset) locates the element.
        #[inline]
        pub fn data_ptr(&self) -> *mut core::ffi::c_void {
            self.descriptor.first().base.cast()
        }

        /// The distance from an opaque handle to the first element. It is 0 on the host, CUDA and ROCm.
        #[inline]
        pub fn byte_offset(&self) -> u64 {
            self.descriptor.first().offset
        }
    };
}
use accessors;
