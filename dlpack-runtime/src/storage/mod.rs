//! The buffers that can adopt a foreign tensor's memory, and the slices that borrow it on any device.

mod buffer;
mod device_buffer;
mod device_slice;
mod raw_buffer;

pub use buffer::{Buffer, BufferMut};
pub use device_buffer::DeviceBuffer;
pub use device_slice::{DeviceSlice, DeviceSliceMut};
pub(crate) use raw_buffer::RawBuffer;
