//! The conversion traits, and the logic that turns a type's annotations into a tensor and back.

mod builder;
mod description;
mod entries;
mod export_impls;
mod facts;
mod fields;
mod flat_layout;
mod import_impls;
mod incoming;
mod plan;
mod spec;
mod traits;

pub use builder::{ExportBuilder, Overrides};
pub use description::{Description, Storage, as_dlpack, as_dlpack_mut, into_dlpack};
#[allow(unused_imports, reason = "adapters use it")]
pub(crate) use export_impls::exports;
pub use facts::{Access, Facts, Rank};
pub use fields::{Failure, FromIntegers, Integer, Integers, device_of, dtype_of, integer};
pub use incoming::{Adopt, CopyIn, Importable, Incoming, Method, from_dlpack};
pub use plan::{Plan, Variants};
pub use spec::{Axis, Spec, Unit};
pub use traits::{AsDlpack, AsDlpackMut, FromDlpack, IntoDlpack, Source};
