//! Ordering work on devices: the stream hooks of an owner, and a driver's for memory that has none.
//!
//! The feature `cudarc` decides here whether there is a [`Driver`], so no layer above asks.

#[cfg(not(feature = "cudarc"))]
mod absent;
#[cfg(feature = "cudarc")]
mod blocking;
#[cfg(feature = "cudarc")]
mod cuda;
mod hooks;

#[cfg(not(feature = "cudarc"))]
pub(crate) use absent::{Driver, wait_inside};
#[cfg(feature = "cudarc")]
pub(crate) use blocking::wait_inside;
#[cfg(feature = "cudarc")]
pub(crate) use cuda::{Driver, Fence};
pub use hooks::DeviceOwner;
pub(crate) use hooks::lacks_synchronize;
