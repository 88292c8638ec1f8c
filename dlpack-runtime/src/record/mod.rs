//! Records: structs of named tensors that share sizes, and that cross whole or not at all.
//!
//! An import first locates each member by the record's constant [`Part`], then checks them all, and
//! only then takes them. An export first stages every member, and only then gives any away.

mod export;
mod import;
mod locate;
mod tensors;

pub(crate) use export::give_members;
pub use export::{Ending, Export, ExportRecord, Receiver, into_tensors};
pub(crate) use import::Members;
pub use import::{Found, ImportRecord, from_tensors};
pub(crate) use locate::Located;
pub use tensors::{Tensors, TensorsIntoIter, TensorsIter};

use crate::convert::import::Fill;
use crate::error::Rejected;
use crate::signature::Signature;

/// A record that becomes named tensors, with no copy.
///
/// Each member moves into a tensor of its own, and is dropped with it. The record's other fields are
/// dropped at once.
///
/// ```
/// use dlpack_runtime::IntoTensors;
///
/// #[derive(IntoTensors)]
/// struct Detections {
///     #[dlpack(shape = [n, 4])]
///     boxes: Vec<f32>,
///     #[dlpack(shape = [n])]
///     scores: Vec<f32>,
/// }
///
/// let tensors = Detections { boxes: vec![0.0; 8], scores: vec![0.9, 0.5] }.into_tensors()?;
/// assert_eq!(tensors.get("boxes").unwrap().shape(), [2, 4]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be exported as a record of tensors",
    note = "add `#[derive(IntoTensors)]` to the type"
)]
pub trait IntoTensors: Sized {
    /// Exports each member, in the order of the fields. An absent `Option` is left out.
    ///
    /// # Errors
    ///
    /// If a member does not fit its shape list, or two disagree about a size. The whole value comes back.
    fn into_tensors(self) -> Result<Tensors, Rejected<Self>>;
}

/// A record that is made from named tensors, with no copy unless a member says `copy` or `cast`.
///
/// ```
/// use dlpack_runtime::{Buffer, FromTensors, IntoDlpack, Tensors};
///
/// #[derive(Debug, FromTensors)]
/// struct Norm {
///     #[dlpack(shape = [d])]
///     weight: Buffer<f32>,
///     #[dlpack(shape = [d])]
///     bias: Buffer<f32>,
/// }
///
/// let (weight, bias) = (vec![1.0_f32; 8].into_dlpack()?, vec![0.0_f32; 7].into_dlpack()?);
/// let refused = Norm::from_tensors(Tensors::from_iter([("weight", weight), ("bias", bias)])).unwrap_err();
/// assert_eq!(refused.to_string(), "cannot import Norm: `bias` has d = 7, but `weight` has d = 8");
/// assert_eq!(refused.into_inner().len(), 2);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be imported from a record of tensors",
    note = "add `#[derive(FromTensors)]` to the type"
)]
pub trait FromTensors: Sized {
    /// Imports each member from the tensor of its name, and drops any other tensor.
    ///
    /// # Errors
    ///
    /// If a member is missing or does not suit its field, two disagree about a size, or the record's
    /// `deny_unknown` or `check` refuses. Every tensor comes back, in its order.
    fn from_tensors(tensors: Tensors) -> Result<Self, Rejected<Tensors>>;
}

/// What an import looks for under one name. Soundness never rests on it.
#[derive(Clone, Copy, Debug)]
pub enum Part {
    /// A member, and whether it may be copied.
    Tensor(&'static Signature, Fill),
    /// A record's members and nested records, their positions in the order of their names, and whether
    /// it says `deny_unknown`.
    Record(&'static [(&'static str, &'static Part)], &'static [usize], bool),
    /// An `Option`.
    Optional(&'static Part),
    /// A `Vec` of records.
    List(&'static Part),
}

/// Holds for what a probe answers of a record, unless that implements `Drop`.
#[diagnostic::on_unimplemented(
    message = "a record cannot implement `Drop`, because each member leaves as a tensor of its own; move the impl to a member's type",
    label = "this type implements `Drop`"
)]
pub trait ComesApart {
    /// Does nothing.
    fn holds(&self) {}
}

#[diagnostic::do_not_recommend]
impl ComesApart for () {}

/// How a field crosses. Its type alone cannot say, as a `Vec` may hold elements or records.
pub mod how {
    /// A member that adopts its tensor.
    pub struct Shared;
    /// A member with `copy` or `cast`.
    pub struct Copied;
    /// A nested record.
    pub struct Nested;
    /// A `Vec` of nested records.
    pub struct Listed;
    /// An `Option` of one of those.
    pub struct Optional<How>(How);
}
