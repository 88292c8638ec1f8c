//! The public conversion traits.

use super::{ExportBuilder, Incoming, Overrides};
use crate::error::{Error, Rejected};
use crate::tensor::{Descriptor, ManagedTensor, TensorView, TensorViewMut};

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
    /// As for [`AsDlpack::as_dlpack`], or if the storage is read-only or its elements overlap.
    fn as_dlpack_mut(&mut self) -> Result<TensorViewMut<'_>, Error>;
}

/// A type that is made from a DLPack tensor, with no copy unless its `data` field says `copy`.
///
/// A type that owns its data takes a [`ManagedTensor`]. One that borrows takes a [`TensorView`] or a
/// [`TensorViewMut`].
///
/// ```
/// use dlpack_runtime::{FromDlpack, IntoDlpack};
///
/// #[derive(FromDlpack)]
/// #[dlpack(shape = [len])]
/// struct Signal<'a> {
///     #[dlpack(data)]
///     samples: &'a [i16],
///     len: u32,
/// }
///
/// let tensor = vec![3_i16, 4].into_dlpack()?;
/// let signal = Signal::from_dlpack(tensor.view())?;
/// assert_eq!((signal.samples, signal.len), (&[3, 4][..], 2));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be imported from `{S}`",
    note = "add `#[derive(FromDlpack)]` to the type. One that owns its data takes a `ManagedTensor`, and one that borrows takes `tensor.view()` or `tensor.view_mut()?`"
)]
pub trait FromDlpack<S: Source = ManagedTensor>: Sized {
    /// Imports the tensor.
    ///
    /// # Errors
    ///
    /// If its dtype, rank, shape, layout, alignment or device does not suit the type. A
    /// `ManagedTensor` comes back in a [`Rejected`].
    fn from_dlpack(source: S) -> Result<Self, S::Error>;
}

/// What [`FromDlpack`] imports from: a [`ManagedTensor`], a [`TensorView`] or a [`TensorViewMut`].
pub trait Source: sealed::Source {
    /// How an import fails: with `Rejected<ManagedTensor>`, or for a view with [`Error`].
    type Error: core::error::Error + Into<Error> + Send + Sync + 'static;

    #[doc(hidden)]
    fn __fail(self, error: Error) -> Self::Error;
}

pub(super) mod sealed {
    use super::{Descriptor, Incoming, ManagedTensor};

    pub trait Source: Sized {
        const OWNS: bool = false;

        fn descriptor(&self) -> &Descriptor;

        fn managed(&mut self) -> Option<&mut ManagedTensor> {
            None
        }

        /// The same value, if `Self` is `ManagedTensor`.
        fn incoming(_: &mut Incoming<Self>) -> Option<&mut Incoming<ManagedTensor>> {
            None
        }
    }
}

impl sealed::Source for ManagedTensor {
    const OWNS: bool = true;

    #[inline]
    fn descriptor(&self) -> &Descriptor {
        self.descriptor()
    }

    #[inline]
    fn managed(&mut self) -> Option<&mut ManagedTensor> {
        Some(self)
    }

    #[inline]
    fn incoming(incoming: &mut Incoming<Self>) -> Option<&mut Incoming<Self>> {
        Some(incoming)
    }
}

impl Source for ManagedTensor {
    type Error = Rejected<Self>;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __fail(self, error: Error) -> Rejected<Self> {
        Rejected::new(error, self)
    }
}

macro_rules! view_source {
    ($($View:ident),*) => {$(
        impl sealed::Source for $View<'_> {
            #[inline]
            fn descriptor(&self) -> &Descriptor {
                self.descriptor()
            }
        }

        impl Source for $View<'_> {
            type Error = Error;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn __fail(self, error: Error) -> Error {
                error
            }
        }
    )*};
}

view_source!(TensorView, TensorViewMut);
