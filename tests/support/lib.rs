//! What the Rust tests share. The root holds what most tests need: `use dlpack_test_support::*`.

pub mod allocator;
pub mod chains;
mod drops;
pub mod floats;
pub mod header;
pub mod inputs;
pub mod producer;
mod refusals;
mod tensors;
pub mod types;

pub use drops::*;
pub use refusals::*;
pub use tensors::*;
