//! Runs the examples of the manual's page on adapters, which need every feature.

#[cfg(all(doctest, feature = "all"))]
#[doc = include_str!("../../docs/adapters.md")]
struct Manual;
