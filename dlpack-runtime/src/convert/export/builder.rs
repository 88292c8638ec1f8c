//! Exports that differ from what the annotations say.

use alloc::vec::Vec;
use core::fmt;

use super::IntoDlpack;
use crate::convert::{Integer, Integers, integer};
use crate::error::{Error, Rejected, Remedy, error};
use crate::tensor::ManagedTensor;

/// An export that starts from a value's annotated fields, and can change them.
///
/// Sizes, strides and the offset count the storage's elements, as a `shape` field does. Errors wait
/// for [`build`](Self::build), which hands the value back.
///
/// ```
/// use dlpack_runtime::IntoDlpack;
///
/// let odd = vec![0, 1, 2, 3, 4, 5_i32].into_builder().shape([3]).strides([2]).offset(1).read_only().build()?;
/// assert_eq!(odd.view().copy()?.view().as_slice::<i32>()?, [1, 3, 5]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[must_use = "nothing is exported until `build` is called"]
pub struct ExportBuilder<T> {
    value: T,
    overrides: Overrides,
    error: Option<Error>,
}

/// What a builder changes.
#[derive(Debug, Default)]
pub struct Overrides {
    pub(super) shape: Option<Vec<i64>>,
    pub(super) strides: Option<Vec<i64>>,
    pub(super) offset: Option<i64>,
    pub(super) read_only: bool,
}

impl Overrides {
    pub(super) fn changes_layout(&self) -> bool {
        self.shape.is_some() || self.strides.is_some() || self.offset.is_some()
    }

    /// Exports a value whose `into_dlpack` is written by hand, so that its storage is out of reach.
    pub(super) fn export_opaque<T: IntoDlpack>(
        &self,
        value: T,
    ) -> Result<ManagedTensor, Rejected<T>> {
        if self.changes_layout() {
            let error = error!(
                Unsupported,
                remedy =
                    Remedy::in_rust("call `into_dlpack` first, and `into_builder` on the tensor"),
                "this type cannot export another view of its storage"
            );
            return Err(Rejected::new(error, value));
        }
        let tensor = value.into_dlpack()?;
        Ok(if self.read_only { tensor.into_read_only() } else { tensor })
    }
}

impl<T: IntoDlpack> ExportBuilder<T> {
    pub(super) fn new(value: T) -> Self {
        Self { value, overrides: Overrides::default(), error: None }
    }

    /// Flags the tensor as read-only.
    pub fn read_only(mut self) -> Self {
        self.overrides.read_only = true;
        self
    }

    /// Replaces the shape, with an array, a slice or a vector of integers. Unless there are strides
    /// or an offset, it must still cover the whole storage.
    pub fn shape(mut self, shape: impl Integers) -> Self {
        self.overrides.shape = self.keep(shape.read("shape").map(|shape| shape.as_ref().to_vec()));
        self
    }

    /// Replaces the strides, in elements.
    pub fn strides(mut self, strides: impl Integers) -> Self {
        self.overrides.strides =
            self.keep(strides.read("strides").map(|strides| strides.as_ref().to_vec()));
        self
    }

    /// Replaces the position of the first element in the storage, in elements.
    pub fn offset(mut self, offset: impl Integer) -> Self {
        self.overrides.offset = self.keep(integer(&offset, "offset"));
        self
    }

    /// Exports the value.
    ///
    /// # Errors
    ///
    /// If the layout does not fit the storage. The value comes back.
    pub fn build(self) -> Result<ManagedTensor, Rejected<T>> {
        match self.error {
            Some(error) => Err(Rejected::new(error, self.value)),
            None => self.value.__into_dlpack_with(&self.overrides),
        }
    }

    /// Keeps the first error for `build`.
    fn keep<V>(&mut self, result: Result<V, Error>) -> Option<V> {
        result.map_err(|error| self.error.get_or_insert(error)).ok()
    }
}

impl<T> fmt::Debug for ExportBuilder<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ExportBuilder").field("overrides", &self.overrides).finish_non_exhaustive()
    }
}
