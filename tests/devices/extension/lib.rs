//! What the device tests share: a kernel, an owner that records its hooks, and the Python module.

mod kernel;
#[cfg(feature = "python")]
mod python;
mod recorder;

pub use kernel::SlowAdd;
pub use recorder::{Call, Recorder, stream};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/devices.md")]
struct Manual;
