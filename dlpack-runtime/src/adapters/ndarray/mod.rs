//! [`ndarray`] arrays out, and tensors in as views, with any strides and no copy.
//!
//! | type | export | import |
//! | --- | --- | --- |
//! | `Array` | writable | only as a `data, copy` field |
//! | `ArcArray` | read-only | only as a `data, copy` field |
//! | `ArrayView`, `ArrayViewMut` | as a view | from a [`TensorView`](crate::TensorView), a [`TensorViewMut`](crate::TensorViewMut) |
//! | `ArrayRef`, `CowArray` | as a view | |
//! | [`ArrayHandle`], [`ArrayHandleMut`] | read-only, writable | from a [`ManagedTensor`](crate::ManagedTensor) |
//!
//! ```
//! use dlpack_runtime::{FromDlpack, IntoDlpack};
//! use ndarray::{ArrayView2, array};
//!
//! let tensor = array![[1, 2, 3], [4, 5, 6]].reversed_axes().into_dlpack()?;
//! assert_eq!((tensor.shape(), tensor.strides()), (&[3, 2][..], &[1, 3][..]));
//!
//! let view = ArrayView2::<i32>::from_dlpack(tensor.view())?;
//! assert_eq!(view.row(0), array![1, 4]);
//! # Ok::<(), dlpack_runtime::Error>(())
//! ```

mod export;
mod handle;
mod import;

pub use handle::{ArrayHandle, ArrayHandleMut};
