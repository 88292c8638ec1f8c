//! A program written against the release, commit 974a85d. It must always build and pass, unedited.
//!
//! It uses every public item, attribute and feature. It asserts no message's wording, which may
//! improve, and no lack of a trait or a method, which may be added.

#[macro_use]
mod support;

#[forbid(unsafe_code)]
mod attributes;
mod c_types;
mod elements;
#[forbid(unsafe_code)]
mod idioms;
#[forbid(unsafe_code)]
mod own_impls;
#[forbid(unsafe_code)]
mod own_names;
#[forbid(unsafe_code)]
mod storage;
mod tensors;
#[forbid(unsafe_code)]
mod values;

#[cfg(feature = "adapters")]
mod adapters;
#[cfg(feature = "cudarc")]
mod cuda;
#[cfg(feature = "numbers")]
#[forbid(unsafe_code)]
mod numbers;
#[cfg(feature = "python")]
mod python;
