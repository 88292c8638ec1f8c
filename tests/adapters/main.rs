//! Each adapter against its real library. `run` finds ONNX Runtime and enables every feature.

#[cfg(feature = "arrow")]
mod arrow;
#[cfg(feature = "bytes")]
mod bytes;
#[cfg(feature = "candle")]
mod candle;
#[cfg(all(
    feature = "arrow",
    feature = "bytes",
    feature = "candle",
    feature = "image",
    feature = "nalgebra"
))]
mod casts;
mod chains;
mod generic;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "ndarray")]
mod ndarray;
#[cfg(feature = "ort")]
mod ort;
#[cfg(feature = "rgb")]
mod rgb;
#[cfg(feature = "safetensors")]
mod safetensors;
#[cfg(feature = "serde")]
mod serde;
