//! One adapter for each library, behind the feature of the same name.

#[cfg(feature = "arrow")]
mod arrow;
#[cfg(feature = "bytes")]
mod bytes;
#[cfg(feature = "candle")]
pub mod candle;
#[cfg(feature = "cudarc")]
pub mod cudarc;
#[cfg(feature = "image")]
mod image;
#[cfg(feature = "nalgebra")]
mod nalgebra;
#[cfg(feature = "ndarray")]
pub mod ndarray;
#[cfg(feature = "ort")]
mod ort;
#[cfg(feature = "safetensors")]
pub mod safetensors;

#[cfg(any(feature = "ndarray", feature = "nalgebra"))]
mod bools;
#[cfg(any(feature = "ndarray", feature = "nalgebra"))]
mod strided;

/// Implements `FromDlpack` for storage that has a shape of its own, and checks it in `Adopt`.
#[allow(unused_macros, reason = "each adapter is optional")]
macro_rules! imports {
    ([$($generics:tt)*] $type:ty, $source:ty, $name:literal) => {
        impl<$($generics)*> $crate::FromDlpack<$source> for $type {
            #[inline]
            fn from_dlpack(source: $source) -> Result<Self, <$source as $crate::Source>::Error> {
                $crate::convert::from_dlpack(source, $name, $crate::convert::Adopt::adopt)
            }
        }
    };
}
#[allow(unused_imports, reason = "each adapter is optional")]
use imports;
