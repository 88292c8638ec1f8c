//! The accessors that a managed tensor and both views share.

/// Defines them for a type that has a `descriptor` field.
macro_rules! accessors {
    () => {
        /// The size of each axis.
        #[inline]
        pub fn shape(&self) -> &[i64] {
            self.descriptor.layout().shape()
        }

        /// The number of axes.
        #[inline]
        pub fn ndim(&self) -> usize {
            self.descriptor.layout().rank()
        }

        /// The number of elements, which is the product of the shape. With no axes it is 1.
        #[inline]
        pub fn len(&self) -> usize {
            self.descriptor.layout().count()
        }

        /// Whether there are no elements.
        #[inline]
        pub fn is_empty(&self) -> bool {
            self.len() == 0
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
            self.descriptor.stream()
        }

        /// Whether writing through this value is forbidden.
        #[inline]
        pub fn is_read_only(&self) -> bool {
            self.descriptor.is_read_only()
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
pub(super) use accessors;
