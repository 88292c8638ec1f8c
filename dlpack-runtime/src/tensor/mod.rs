//! Owners and views: the types that hold a tensor's memory, and the proofs that they rest on.
//!
//! # The contract
//!
//! A [`Descriptor`] says where some memory is. An [`Owner`] *covers* it if the following hold for as
//! long as the owner lives, wherever it is moved. A borrow *covers* it if they hold for its lifetime.
//!
//! | term | promise |
//! | --- | --- |
//! | *alive* | the span, from the lowest element to the highest, is allocated and initialised |
//! | *frozen* | nothing writes to the span, except through this owner or borrow |
//! | *exclusive* | unless the descriptor is read-only, its elements may be written, and once the claim is upgraded nothing else reads them |
//!
//! - A descriptor with private gaps promises all this of its elements alone. Only a borrow has one.
//! - Memory from Python has a *claim*, which keeps other Rust code from conflicting with it. The claim
//!   starts shared, [`Owner::upgrade`] makes it exclusive, and it ends when the owner drops or the
//!   memory goes back to Python. For an owner with no claim, the upgrade does nothing.
//! - A borrow whose [`Link`] is exclusive lets an export vacate the [`Lender`]. The owner that comes
//!   out then covers the memory in the borrow's place.
//!
//! Each constructor that takes these promises is `unsafe`, and safety comments cite them by name.

mod accessors;
mod allocation;
mod bools;
mod boundary;
#[cfg(feature = "function")]
mod call;
mod copy;
mod descriptor;
mod export;
mod huge_pages;
mod loan;
mod managed;
mod owner;
mod raw;
mod staged;
mod teardown;
mod view;
mod zeros;

pub(crate) use allocation::Allocation;
pub(crate) use bools::check_each_bool;
pub use boundary::{RawManagedTensor, TensorHeader};
#[cfg(feature = "std")]
pub(crate) use copy::CopyRunner;
pub use descriptor::Descriptor;
pub(crate) use descriptor::{Address, check_bools};
pub(crate) use export::export;
pub(crate) use huge_pages::advise_huge_pages;
pub(crate) use loan::{Link, Place};
pub use loan::{Loan, Region};
pub use managed::ManagedTensor;
pub(crate) use owner::{CustomOwner, Lender, Owner};
pub(crate) use staged::Staged;
#[cfg(feature = "std")]
pub(crate) use teardown::{DropQueue, run as drop_in_turn};
pub use view::{TensorView, TensorViewMut};
