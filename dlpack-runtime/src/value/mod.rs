//! Plain values that describe a tensor. Nothing here owns or reads its memory.

mod axes;
mod device;
mod dtype;
pub(crate) mod element;
mod extent;
mod layout;
#[cfg(test)]
pub(crate) mod samples;
mod short_list;
mod stream;

pub(crate) use axes::{Axes, MAX_RANK, Snapshot};
pub use device::Device;
pub use dtype::DataType;
pub use element::{Element, ElementAxes, ElementType};
pub(crate) use extent::too_large;
pub use layout::{Layout, Order};
pub use short_list::ShortList;
pub use stream::Stream;
