//! The buffers that can adopt a foreign tensor's memory.

mod buffer;
mod device_buffer;
mod raw_buffer;

pub use buffer::{Buffer, BufferMut};
pub use device_buffer::DeviceBuffer;
pub(crate) use raw_buffer::RawBuffer;
