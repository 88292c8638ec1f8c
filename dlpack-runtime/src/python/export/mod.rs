//! From a Rust tensor to Python: the `Tensor` object, and the protocols through which it is
//! consumed.

mod array;
mod buffer;
mod capsule;
mod class;
mod class_array;
mod memory;
mod relabel;
mod shared;
mod table;
mod tensor;

pub(super) use capsule::legacy_capsule;
pub use class::{class_device, class_dlpack};
pub use class_array::class_array;
pub(super) use memory::Usual;
pub(super) use shared::{Shared, copy};
pub use tensor::{Tensor, into_python};
