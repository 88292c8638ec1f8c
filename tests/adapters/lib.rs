//! Runs the examples of the manual's page on adapters, which need every feature.

#[cfg(all(
    doctest,
    feature = "arrow",
    feature = "bytes",
    feature = "candle",
    feature = "image",
    feature = "nalgebra",
    feature = "ndarray",
    feature = "ort",
    feature = "safetensors"
))]
#[doc = include_str!("../../docs/adapters.md")]
struct Manual;
