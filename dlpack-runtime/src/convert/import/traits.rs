//! The traits of an import: the public ones, and those of the storage that it fills.

use core::marker::PhantomData;

use super::{Fill, Incoming};
use crate::convert::sealed::Sealed;
use crate::error::{Error, Rejected};
use crate::signature::Signature;
use crate::tensor::{Descriptor, ManagedTensor, TensorView, TensorViewMut};

/// A type that is made from a DLPack tensor, with no copy unless its `data` field says `copy` or `cast`.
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
    note = "add `#[derive(FromDlpack)]` to the type. One that owns its data takes a `ManagedTensor`, and one that borrows takes `tensor.view()` or `tensor.view_mut()?`",
    note = "where the data must be owned, as in a Python argument, take `Buffer<T>` for a slice or a `Vec`, and `dlpack_runtime::ndarray::ArrayHandle<T, D>` for an ndarray view. `BufferMut` and `ArrayHandleMut` can be written"
)]
pub trait FromDlpack<S: Source = ManagedTensor>: Sized {
    #[doc(hidden)]
    const __SIGNATURE: &'static Signature = &Signature::UNKNOWN;

    /// Imports the tensor.
    ///
    /// # Errors
    ///
    /// If its dtype, rank, shape, layout, alignment or device does not suit the type. A
    /// `ManagedTensor` comes back in a [`Rejected`].
    fn from_dlpack(source: S) -> Result<Self, S::Error>; // Owners take a view only with `copy`. Borrowers need one.
}

/// What [`FromDlpack`] imports from: a [`ManagedTensor`], a [`TensorView`] or a [`TensorViewMut`].
pub trait Source: Sealed + Sized {
    /// How an import fails: with `Rejected<ManagedTensor>`, or for a view with [`Error`].
    type Error: core::error::Error + Into<Error> + Send + Sync + 'static;

    #[doc(hidden)]
    const __OWNS: bool = false;

    #[doc(hidden)]
    fn __descriptor(&self) -> &Descriptor;

    /// The same value, if `Self` is `ManagedTensor`.
    #[doc(hidden)]
    #[inline]
    fn __owned(_: &mut Incoming<Self>) -> Option<&mut Incoming<ManagedTensor>> {
        None
    }

    #[doc(hidden)]
    fn __fail(self, error: Error) -> Self::Error;
}

impl Sealed for ManagedTensor {}

impl Source for ManagedTensor {
    type Error = Rejected<Self>;

    const __OWNS: bool = true;

    #[inline]
    fn __descriptor(&self) -> &Descriptor {
        self.descriptor()
    }

    #[inline]
    fn __owned(incoming: &mut Incoming<Self>) -> Option<&mut Incoming<Self>> {
        Some(incoming)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn __fail(self, error: Error) -> Rejected<Self> {
        Rejected::new(error, self)
    }
}

macro_rules! view_source {
    ($($View:ident),*) => {$(
        impl Sealed for $View<'_> {}

        impl Source for $View<'_> {
            type Error = Error;

            #[inline]
            fn __descriptor(&self) -> &Descriptor {
                self.descriptor()
            }

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn __fail(self, error: Error) -> Error {
                error
            }
        }
    )*};
}

view_source!(TensorView, TensorViewMut);

/// A type that can be the `data` of an import, by [`Adopt`] or by [`CopyIn`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the data of an imported tensor",
    label = "not tensor storage",
    note = "use `Buffer<T>`, `BufferMut<T>`, a slice, or a type that derives `FromDlpack`"
)]
// Not `Sized`: Rust 1.85 crashes on that implied bound once a derive has reported a wrong type.
pub trait Importable {
    /// What is known of it at compile time.
    #[doc(hidden)]
    const SIGNATURE: &'static Signature;
}

/// Storage that takes its memory from an `S`, with no copy. A buffer adopts a [`ManagedTensor`], and
/// a slice a view. A `Vec` adopts nothing, and needs `#[dlpack(data, copy)]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot adopt the memory of `{S}`",
    label = "cannot hold foreign memory",
    note = "use `Buffer<T>` or `BufferMut<T>`. For a `Vec` or another standard container, write `#[dlpack(data, copy)]` to copy the elements"
)]
pub trait Adopt<S: Source>: Importable {
    /// Takes the memory. It makes every check that soundness needs, whatever `fill` says.
    #[doc(hidden)]
    fn adopt(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error>
    where
        Self: Sized;

    /// Compiles only if `Self` adopts.
    #[doc(hidden)]
    fn is_required(_: PhantomData<Self>) {}

    /// Returns the memory to `source` after a failed `check`, and leaves `self` empty.
    #[inline]
    #[doc(hidden)]
    fn give_back(&mut self, source: &mut Incoming<S>) {
        let _ = source;
    }
}

/// Storage that `copy` or `cast` can fill from an `S`: a `Buffer`, or a container that owns its
/// elements. Writes to a copy would be lost, so a `BufferMut` is none.
#[diagnostic::on_unimplemented(
    message = "`copy` cannot fill `{Self}`",
    note = "use `Buffer<T>` or `Vec<T>`, or remove `copy`. Writes to a copy in a `BufferMut<T>` would be lost"
)]
pub trait CopyIn<S: Source>: Importable {
    /// Copies the elements, or adopts them where the storage can and `fill` allows.
    #[doc(hidden)]
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error>
    where
        Self: Sized;

    /// As [`Adopt::give_back`].
    #[inline]
    #[doc(hidden)]
    fn give_back(&mut self, source: &mut Incoming<S>) {
        let _ = source;
    }
}
