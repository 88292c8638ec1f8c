//! Share your own tensor types through [DLPack](https://dmlc.github.io/dlpack/latest/), with no copy
//! and no `unsafe`.

#![no_std]
#![cfg_attr(docsrs, feature(doc_cfg))]
#![warn(missing_docs)]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

// Each module depends only on those above it.
pub mod ffi;

mod error;

mod value;

mod gather;

mod tensor;

mod storage;

mod convert;

mod adapters;
#[cfg(feature = "python")]
pub mod python;

#[doc(hidden)]
#[path = "macro_support/mod.rs"]
pub mod __private;

#[allow(unused_imports, reason = "each adapter is optional")]
pub use adapters::*;
pub use convert::{AsDlpack, AsDlpackMut, ExportBuilder, FromDlpack, IntoDlpack, Source};
#[cfg(feature = "derive")]
#[allow(unused_imports)]
pub use dlpack_derive::*;
pub use error::{Error, ErrorKind, Rejected};
pub use storage::{Buffer, BufferMut, DeviceBuffer};
pub use tensor::{DeviceOwner, ManagedTensor, TensorView, TensorViewMut};
pub use value::{DataType, Device, Element, Stream};

/// Byte-backed elements for the dtypes that have no Rust type.
pub mod element {
    pub use crate::value::element::{
        F8E3M4, F8E4M3, F8E4M3B11Fnuz, F8E4M3Fn, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F8E8M0Fnu,
        UncheckedBool,
    };
}
