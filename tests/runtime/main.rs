//! The runtime, used from outside: raw pointers, C, other crates, and the allocator.

mod allocations;
#[cfg(feature = "c")]
mod c_abi;
#[cfg(feature = "c")]
mod c_peer;
mod dlpark_peer;
mod exports;
mod headers;
mod layout_model;
mod mutable;
mod producer;
mod soundness;
mod values;
