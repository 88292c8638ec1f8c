//! The public traits of an export.

use super::{ExportBuilder, Overrides};
use crate::error::{Error, Rejected};
use crate::signature::Signature;
use crate::tensor::{ManagedTensor, TensorView, TensorViewMut};

/// A value that becomes a DLPack tensor, with no copy.
///
/// The value moves into one allocation with the header, and is dropped when the consumer calls the
/// deleter. Derive it, or implement `into_dlpack` by way of a type that does.
///
/// ```
/// use dlpack_runtime::IntoDlpack;
///
/// #[derive(IntoDlpack)]
/// #[dlpack(shape = [rows, columns])]
/// struct Matrix {
///     #[dlpack(data)]
///     values: Vec<f32>,
///     rows: usize,
///     columns: usize,
/// }
///
/// let tensor = Matrix { values: vec![0.0; 6], rows: 2, columns: 3 }.into_dlpack()?;
/// assert_eq!(tensor.shape(), [2, 3]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be exported as a tensor",
    note = "add `#[derive(IntoDlpack)]` to the type, which must be `Send + 'static`"
)]
pub trait IntoDlpack: Sized {
    #[doc(hidden)]
    const __SIGNATURE: &'static Signature = &Signature::UNKNOWN;

    /// Exports the value.
    ///
    /// # Errors
    ///
    /// If its shape, strides, offset, dtype or device do not fit its storage. The value comes back.
    fn into_dlpack(self) -> Result<ManagedTensor, Rejected<Self>>;

    /// Starts an export that is read-only, or is another view of the same storage.
    fn into_builder(self) -> ExportBuilder<Self> {
        ExportBuilder::new(self)
    }

    #[doc(hidden)]
    fn __into_dlpack_with(self, overrides: &Overrides) -> Result<ManagedTensor, Rejected<Self>> {
        overrides.export_opaque(self)
    }
}

/// A value that lends itself as a tensor to be read. Deriving [`IntoDlpack`] implements this too.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be viewed as a tensor",
    note = "add `#[derive(AsDlpack)]` or `#[derive(IntoDlpack)]` to the type"
)]
pub trait AsDlpack {
    /// Borrows the value as a tensor.
    ///
    /// # Errors
    ///
    /// If its shape, strides, offset, dtype or device do not fit its storage.
    fn as_dlpack(&self) -> Result<TensorView<'_>, Error>;
}

/// A value that lends itself as a tensor to be written.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be viewed as a mutable tensor",
    note = "add `#[derive(AsDlpackMut)]` to the type"
)]
pub trait AsDlpackMut {
    /// Borrows the value as a mutable tensor.
    ///
    /// # Errors
    ///
    /// As for [`AsDlpack::as_dlpack`], or if the storage is read-only, its elements overlap or its
    /// axes interleave.
    fn as_dlpack_mut(&mut self) -> Result<TensorViewMut<'_>, Error>;
}
