//! From a value to a tensor. The value reads its fields into a [`Metadata`], and its [`Storage`] lends
//! the tensor that this describes.

mod builder;
mod containers;
mod flat_layout;
mod metadata;
mod traits;

pub use builder::{ExportBuilder, Overrides};
pub use metadata::Metadata;
pub use traits::{AsDlpack, AsDlpackMut, IntoDlpack};

use crate::error::{Error, Rejected};
use crate::signature::Signature;
use crate::tensor::{Loan, ManagedTensor, TensorView, TensorViewMut, export};

/// A type that can be the `data` of an export: a buffer, a standard container or a slice of
/// [`Element`](trait@crate::Element)s, an adapter's type, or one that derives `IntoDlpack` or `AsDlpack`.
// A `Loan` can be made only from a real borrow, so a wrong impl gives wrong values at worst.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the data of a tensor",
    label = "not tensor storage",
    note = "use `Vec<T>`, `Buffer<T>`, `Box<[T]>`, `Arc<[T]>`, an array, a slice, or a type that derives `IntoDlpack`; for other containers, write `#[dlpack(data = &self.field[..])]` on the type"
)]
pub trait Storage {
    /// What is known of it at compile time.
    #[doc(hidden)]
    const SIGNATURE: &'static Signature;

    /// Lends the tensor that `outer`, the type around this storage, describes, read-only.
    #[doc(hidden)]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error>;

    /// As `lend`, but writable if the storage is.
    #[cfg_attr(not(debug_assertions), inline(always))]
    #[doc(hidden)]
    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        self.lend(outer)
    }
}

/// The body of `IntoDlpack`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn into_dlpack<T: Storage + Send + 'static>(
    value: T,
    overrides: Option<&Overrides>,
    name: &'static str,
) -> Result<ManagedTensor, Rejected<T>> {
    let outer = Metadata { overrides, ..Metadata::NONE };
    export(
        value,
        #[cfg_attr(not(debug_assertions), inline(always))]
        |value| name_export(value.lend_mut(&outer), name),
    )
}

/// Not a closure, which a debug build would have again for each exported type.
#[cfg_attr(not(debug_assertions), inline(always))]
fn name_export<'a>(loan: Result<Loan<'a>, Error>, name: &'static str) -> Result<Loan<'a>, Error> {
    loan.map_err(|error| error.during("export", name))
}

/// The body of `AsDlpack`, given `lend(&Metadata::NONE)`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn as_dlpack<'a>(
    loan: Result<Loan<'a>, Error>,
    name: &'static str,
) -> Result<TensorView<'a>, Error> {
    loan.map(Loan::into_view).map_err(|error| error.during("view", name))
}

/// The body of `AsDlpackMut`, given `lend_mut(&Metadata::NONE)`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn as_dlpack_mut<'a>(
    loan: Result<Loan<'a>, Error>,
    name: &'static str,
) -> Result<TensorViewMut<'a>, Error> {
    loan.and_then(Loan::into_view_mut).map_err(|error| error.during("view", name))
}

/// Implements the named public traits for a [`Storage`] type.
macro_rules! exports {
    ($generics:tt $type:ty, $name:literal: $($trait:ident),+) => {
        $($crate::convert::export::exports!(@$trait $generics $type, $name);)+
    };
    (@IntoDlpack [$($generics:tt)*] $type:ty, $name:literal) => {
        impl<$($generics)*> $crate::IntoDlpack for $type where Self: $crate::convert::export::Storage + Send + 'static {
            const __SIGNATURE: &'static $crate::signature::Signature = <Self as $crate::convert::export::Storage>::SIGNATURE;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn into_dlpack(self) -> Result<$crate::ManagedTensor, $crate::Rejected<Self>> {
                $crate::convert::export::into_dlpack(self, None, $name)
            }

            fn __into_dlpack_with(self, overrides: &$crate::convert::export::Overrides) -> Result<$crate::ManagedTensor, $crate::Rejected<Self>> {
                $crate::convert::export::into_dlpack(self, Some(overrides), $name)
            }
        }
    };
    (@AsDlpack [$($generics:tt)*] $type:ty, $name:literal) => {
        impl<$($generics)*> $crate::AsDlpack for $type where Self: $crate::convert::export::Storage {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn as_dlpack(&self) -> Result<$crate::TensorView<'_>, $crate::Error> {
                let loan = $crate::convert::export::Storage::lend(self, &$crate::convert::export::Metadata::NONE);
                $crate::convert::export::as_dlpack(loan, $name)
            }
        }
    };
    (@AsDlpackMut [$($generics:tt)*] $type:ty, $name:literal) => {
        impl<$($generics)*> $crate::AsDlpackMut for $type where Self: $crate::convert::export::Storage {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn as_dlpack_mut(&mut self) -> Result<$crate::TensorViewMut<'_>, $crate::Error> {
                let loan = $crate::convert::export::Storage::lend_mut(self, &$crate::convert::export::Metadata::NONE);
                $crate::convert::export::as_dlpack_mut(loan, $name)
            }
        }
    };
}
pub(crate) use exports;
