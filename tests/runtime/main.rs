//! The runtime, used from outside: raw pointers, C, other crates, and the allocator.

mod accessors;
mod allocations;
mod boundary;
#[cfg(feature = "c")]
mod c_abi;
#[cfg(feature = "c")]
mod c_peer;
mod chains;
mod dlpark_peer;
mod exports;
mod headers;
mod hidden;
mod layout_model;
mod library_views;
mod managed_memory;
mod mutable;
mod outputs;
mod raw_parts;
mod shared_sizes;
#[path = "../../dlpack-runtime/src/python/function/jax/subnormals.rs"]
mod subnormals;
mod values;

use dlpack_test_support::allocator::Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
