//! Share your own tensor types with NumPy, PyTorch, JAX, C and other Rust libraries through
//! [DLPack](https://dmlc.github.io/dlpack/latest/), with no copy and no `unsafe`.
//!
//! ```
//! use dlpack_runtime::{Buffer, Device, FromDlpack, IntoDlpack, ManagedTensor};
//!
//! #[derive(IntoDlpack, FromDlpack)]
//! struct Volume {
//!     #[dlpack(data)]
//!     voxels: Buffer<f32>,
//!     #[dlpack(shape)]
//!     shape: [usize; 3],
//!     #[dlpack(device)]
//!     device: Device,
//! }
//!
//! let volume = Volume { voxels: vec![0.0; 24].into(), shape: [2, 3, 4], device: Device::CPU };
//! let tensor: ManagedTensor = volume.into_dlpack()?; // One allocation, no copy.
//! let volume = Volume::from_dlpack(tensor)?; // No allocation, no copy.
//! assert_eq!(volume.shape, [2, 3, 4]);
//! # Ok::<(), dlpack_runtime::Error>(())
//! ```
//!
//! | to | see |
//! | --- | --- |
//! | describe your type | the attributes of the `IntoDlpack` derive |
//! | give it away, or lend it | the traits [`IntoDlpack`](trait@IntoDlpack), [`AsDlpack`](trait@AsDlpack) and [`AsDlpackMut`](trait@AsDlpackMut) |
//! | take a tensor in | the trait [`FromDlpack`](trait@FromDlpack), with [`Buffer`], [`BufferMut`] or [`DeviceBuffer`] as storage |
//! | talk to C | [`ManagedTensor::into_raw`], [`ManagedTensor::from_raw`] and [`TensorView::with_raw`] |
//!
//! # Features
//!
//! | feature | adds |
//! | --- | --- |
//! | `std` (default) | vector copies chosen at run time, and deleters that contain a panic. Without it the crate is `no_std` with `alloc` |
//! | `derive` (default) | the macros |
//! | `python` | the module `python`: arguments and results for PyO3 |
//! | `ndarray`, `nalgebra`, `image`, `arrow`, `bytes`, `safetensors`, `candle`, `ort`, `cudarc` | conversions for that library's types |
//! | `half`, `num-complex` | their types as elements |
//! | `smallvec` | `SmallVec` as a shape |

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs)]
// The lower layers do not know which of the upper ones are built. With all of them, nothing is unused.
#![cfg_attr(
    not(all(
        feature = "python",
        feature = "cudarc",
        feature = "image",
        feature = "ndarray",
        feature = "nalgebra"
    )),
    allow(dead_code, unused_imports)
)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each module depends only on those above it.
pub mod ffi;

mod error;

mod value;

mod gather;

mod driver;

mod tensor;

mod storage;

mod signature;

mod convert;

mod adapters;

#[cfg(feature = "python")]
pub mod python;

#[doc(hidden)]
#[path = "macro_support/mod.rs"]
pub mod __private;

#[allow(unused_imports, reason = "each adapter is optional")]
pub use adapters::*;
pub use convert::export::{AsDlpack, AsDlpackMut, ExportBuilder, IntoDlpack};
pub use convert::import::{FromDlpack, Source};
#[cfg(all(feature = "derive", feature = "python"))]
pub use dlpack_derive::dlpack_methods;
#[cfg(feature = "derive")]
pub use dlpack_derive::{AsDlpack, AsDlpackMut, Element, FromDlpack, IntoDlpack};
pub use driver::DeviceOwner;
pub use error::{Error, ErrorKind, Rejected};
pub use storage::{Buffer, BufferMut, DeviceBuffer, DeviceSlice, DeviceSliceMut};
pub use tensor::{ManagedTensor, TensorView, TensorViewMut};
pub use value::{DataType, Device, Element, Stream};

/// Byte-backed elements for the dtypes that have no Rust type.
pub mod element {
    pub use crate::value::element::{
        F8E3M4, F8E4M3, F8E4M3B11Fnuz, F8E4M3Fn, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F8E8M0Fnu,
        UncheckedBool,
    };
}
