//! Share your own tensor types and functions with NumPy, PyTorch, JAX, C and other Rust libraries
//! through [DLPack](https://dmlc.github.io/dlpack/latest/), with no copy, and no `unsafe` unless a type
//! holds raw pointers.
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
//! The attributes say which field plays which role. An export moves the value into the tensor, which
//! drops it when the last consumer is done. An import checks the tensor against the type, and the
//! [`Buffer`] then keeps the producer's memory alive. A `Vec` can be exported too, but cannot hold
//! foreign memory.
//!
//! # Say what shape you need
//!
//! A list names the axes. An import fills the fields that it names, and refuses a tensor that does
//! not fit. A refusal says why, and hands the tensor back.
//!
//! ```
//! use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};
//!
//! #[derive(Debug, FromDlpack)]
//! #[dlpack(shape = [height, width, 3])]
//! struct Image {
//!     #[dlpack(data)]
//!     pixels: Buffer<u8>,
//!     height: usize,
//!     width: usize,
//! }
//!
//! let grey = vec![0_u8; 24].into_builder().shape([4, 6]).build()?;
//! let refused = Image::from_dlpack(grey).unwrap_err();
//! assert!(refused.to_string().contains("expected uint8[height, width, 3], got uint8[4, 6]"));
//!
//! let colour = refused.into_inner().into_builder().shape([4, 2, 3]).build()?;
//! let image = Image::from_dlpack(colour)?;
//! assert_eq!((image.height, image.width, image.pixels.len()), (4, 2, 24));
//! # Ok::<(), dlpack_runtime::Error>(())
//! ```
//!
//! # Lend, and borrow
//!
//! A value that you keep can lend itself as a view. A type whose data is a slice imports from one.
//!
//! ```
//! use dlpack_runtime::{AsDlpackMut, FromDlpack};
//!
//! #[derive(FromDlpack)]
//! #[dlpack(shape = [_])]
//! struct Samples<'a>(#[dlpack(data)] &'a mut [f32]);
//!
//! let mut values = vec![1.0_f32, 2.0];
//! Samples::from_dlpack(values.as_dlpack_mut()?)?.0.reverse();
//! assert_eq!(values, [2.0, 1.0]);
//! # Ok::<(), dlpack_runtime::Error>(())
//! ```
//!
//! # Several tensors
//!
//! Shape lists can share their names. A [record](manual::records) is a struct of named tensors that must
//! agree. With the feature `function`, the same lists go on the parameters of a
//! [function](manual::functions), which Python, JAX, PyTorch, C and TVM FFI can then call. The
//! [tutorial](manual::tutorial) takes one from an empty folder to a wheel.
//!
//! # Python
//!
//! With the feature `python`, a type with `#[dlpack(python)]` can be an argument or the result of a
//! PyO3 function. It takes any array that speaks DLPack or the buffer protocol. The manual's page on
//! [Python](manual::python) starts with a whole function.
//!
//! # Safety
//!
//! Safe code cannot reach undefined behaviour through this crate, as long as foreign code leaves
//! alone the memory that Rust has borrowed. DLPack cannot enforce that, so read
//! [What is trusted](manual::safety#what-is-trusted) before you hold another library's tensor.
//!
//! # The manual
//!
//! | page | covers |
//! | --- | --- |
//! | [Tutorial](manual::tutorial) | from an empty folder to a wheel |
//! | [Attributes](manual::attributes) | shapes, strides, copies, casts, run-time dtypes and builders |
//! | [Existing types](manual::existing_types) | expressions, constructors, checks and enums |
//! | [Storage and elements](manual::storage) | what the `data` may be, and what it may hold |
//! | [Python](manual::python) | arguments, results, errors, aliasing and threads |
//! | [Functions](manual::functions) | a function over several tensors, bound by their shapes |
//! | [Records](manual::records) | a struct of named tensors that share sizes |
//! | [Frameworks](manual::frameworks) | what each Python framework shares, copies or refuses |
//! | [Coming from rust-numpy](manual::rust_numpy) | the same jobs, done with this crate |
//! | [JAX, PyTorch and TVM FFI](manual::hosts) | one function under `jax.jit`, under `torch.compile` and from TVM |
//! | [C](manual::c) | exporting functions with a header, and the boundary by hand |
//! | [Adapters](manual::adapters) | ndarray, image, Arrow, candle and other Rust libraries |
//! | [Devices and streams](manual::devices) | GPU memory |
//! | [Safety](manual::safety) | what is guaranteed, and what is trusted |
//! | [Performance](manual::performance) | what a crossing costs |
//! | [Architecture](manual::architecture) | how the crates are built |
//!
//! # The items
//!
//! | to | see |
//! | --- | --- |
//! | describe your type | the attributes of the `IntoDlpack` derive |
//! | give it away, or lend it | the traits [`IntoDlpack`](trait@IntoDlpack), [`AsDlpack`](trait@AsDlpack) and [`AsDlpackMut`](trait@AsDlpackMut) |
//! | take a tensor in | the trait [`FromDlpack`](trait@FromDlpack), with [`Buffer`], [`BufferMut`] or [`DeviceBuffer`] as storage |
//! | pass several named tensors | the traits [`IntoTensors`](trait@IntoTensors) and [`FromTensors`](trait@FromTensors), and [`Tensors`] |
//! | bind a function | the attribute `dlpack_function`, and the macros `c_library!` and `tvm_library!` |
//! | talk to C by hand | [`RawManagedTensor`], [`TensorView::from_raw`] and [`TensorView::header`] |
//!
//! # Features
//!
//! | feature | adds |
//! | --- | --- |
//! | `std` (default) | vector copies chosen at run time, and deleters that contain a panic. Without it the crate is `no_std` with `alloc` |
//! | `derive` (default) | the macros |
//! | `function` | the attribute `dlpack_function`, and `c_library!` |
//! | `tvm` | `tvm_library!`, which exports functions to TVM FFI. It includes `function` |
//! | `python` | the module `python`: arguments and results for PyO3 |
//! | `stubs` | their dtypes and shapes in the output of `maturin generate-stubs` |
//! | `ndarray`, `nalgebra`, `image`, `arrow`, `bytes`, `safetensors`, `candle`, `ort`, `cudarc` | conversions for that library's types |
//! | `half`, `num-complex`, `rgb` | their types as elements |
//! | `serde` | [`Buffer`] and [`BufferMut`] as sequences |
//! | `smallvec` | `SmallVec` as a shape |

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs)]
// The lower layers do not know which of the upper ones are built. With all of them, nothing is unused.
#![cfg_attr(
    not(all(
        feature = "function",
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

mod cast;

mod driver;

mod tensor;

mod storage;

mod signature;

mod convert;

mod record;

#[cfg(feature = "function")]
mod function;

mod adapters;

#[cfg(feature = "python")]
pub mod python;

#[doc(hidden)]
#[path = "macro_support/mod.rs"]
pub mod __private;

// The workspace's tests run the manual's examples, each with the libraries that it needs.
#[cfg(all(doc, not(doctest)))]
pub mod manual;

#[allow(unused_imports, reason = "each adapter is optional")]
pub use adapters::*;
pub use convert::export::{AsDlpack, AsDlpackMut, ExportBuilder, IntoDlpack};
pub use convert::import::{FromDlpack, Source};
#[cfg(feature = "function")]
pub use dlpack_derive::dlpack_function;
#[cfg(all(feature = "derive", feature = "python"))]
pub use dlpack_derive::dlpack_methods;
#[cfg(feature = "derive")]
pub use dlpack_derive::{
    AsDlpack, AsDlpackMut, Element, FromDlpack, FromTensors, IntoDlpack, IntoTensors,
};
pub use driver::DeviceOwner;
pub use error::{Error, ErrorKind, Rejected};
pub use record::{FromTensors, IntoTensors, Tensors, TensorsIntoIter, TensorsIter};
pub use storage::{Buffer, BufferMut, DeviceBuffer, DeviceSlice, DeviceSliceMut};
pub use tensor::{ManagedTensor, RawManagedTensor, TensorHeader, TensorView, TensorViewMut};
pub use value::{DataType, Device, Element, Stream};

/// The traits, their derives and the common types, for a glob import.
///
/// A glob of the crate's root also brings a module for each adapter, such as `ndarray`, which then
/// clashes with that library's own name. This has none, and no `Error`.
///
/// ```
/// use dlpack_runtime::prelude::*;
///
/// let tensor: ManagedTensor = vec![1.0_f32, 2.0].into_dlpack()?;
/// assert_eq!(Buffer::<f32>::from_dlpack(tensor)?.len(), 2);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub mod prelude {
    // The device slices stay out, because cudarc has a trait named `DeviceSlice`.
    #[doc(no_inline)]
    pub use crate::{
        AsDlpack, AsDlpackMut, Buffer, BufferMut, DataType, Device, DeviceBuffer, Element,
        FromDlpack, FromTensors, IntoDlpack, IntoTensors, ManagedTensor, TensorView, TensorViewMut,
        Tensors,
    };
}

/// What the macros and the Python wrappers ask of a type, for reading a compile error and for bounding
/// generic code.
///
/// Only this crate and its derives implement these traits. Their items are not public, and may change.
///
/// ```
/// use dlpack_runtime::bounds::Storage;
/// use dlpack_runtime::{Error, IntoDlpack, ManagedTensor};
///
/// #[derive(IntoDlpack)]
/// #[dlpack(shape = [_, 2])]
/// struct Pairs<S>(#[dlpack(data)] S);
///
/// fn pairs<S: Storage + Send + 'static>(storage: S) -> Result<ManagedTensor, Error> {
///     Ok(Pairs(storage).into_dlpack()?)
/// }
///
/// assert_eq!(pairs(vec![0_u8; 6])?.shape(), [3, 2]);
/// # Ok::<(), Error>(())
/// ```
pub mod bounds {
    #[cfg(feature = "function")]
    #[doc(inline)]
    pub use crate::__private::NoValue;
    #[cfg(feature = "python")]
    #[doc(inline)]
    pub use crate::__private::python::{FromArrays, IntoArrays};
    #[doc(inline)]
    pub use crate::__private::{
        Adopt, CopyIn, Failure, FromIntegers, Given, Importable, Integer, Integers, IsGiven,
        Missing, Plain, Storage, Verdict,
    };
}

/// Byte-backed elements for the dtypes that have no Rust type.
pub mod element {
    pub use crate::value::element::{
        F8E3M4, F8E4M3, F8E4M3B11Fnuz, F8E4M3Fn, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F8E8M0Fnu,
        UncheckedBool,
    };
}
