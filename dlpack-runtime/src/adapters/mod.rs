//! One adapter for each library, behind the feature of the same name.

#[cfg(feature = "arrow")]
pub mod arrow;
#[cfg(feature = "bytes")]
pub mod bytes;
#[cfg(feature = "candle")]
pub mod candle;
#[cfg(feature = "cudarc")]
pub mod cudarc;
#[cfg(feature = "image")]
pub mod image;
#[cfg(feature = "nalgebra")]
pub mod nalgebra;
#[cfg(feature = "ndarray")]
pub mod ndarray;
#[cfg(feature = "ort")]
pub mod ort;
#[cfg(feature = "safetensors")]
pub mod safetensors;
