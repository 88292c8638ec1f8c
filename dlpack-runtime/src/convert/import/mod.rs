//! From a tensor to a value. An import first checks the tensor, which gives a [`Plan`] with the values
//! of the type's fields. Only then does the storage take the memory from the [`Incoming`] tensor.

mod adopt;
mod copy;
mod incoming;
mod plan;
mod traits;
mod whole;

pub use copy::OnlyCopies;
pub use incoming::{Incoming, from_dlpack};
pub use plan::{Fill, Plan};
pub use traits::{Adopt, CopyIn, FromDlpack, Importable, Source};
pub use whole::{Variants, adopt_variant, adopt_whole, copy_variant, no_variant};

/// Implements `FromDlpack` for storage, which by itself is a tensor of one axis if it is flat.
macro_rules! imports {
    ([$($generics:tt)*] $type:ty, $source:ty, $name:literal) => {
        impl<$($generics)*> $crate::FromDlpack<$source> for $type {
            const __SIGNATURE: &'static $crate::signature::Signature =
                &$crate::signature::Signature::around(<Self as $crate::convert::import::Importable>::SIGNATURE);

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_dlpack(source: $source) -> Result<Self, <$source as $crate::Source>::Error> {
                let signature = <Self as $crate::FromDlpack<$source>>::__SIGNATURE;
                $crate::convert::import::from_dlpack(source, $name, signature, |source, _| {
                    $crate::convert::import::adopt_whole(source, <Self as $crate::FromDlpack<$source>>::__SIGNATURE)
                })
            }
        }
    };
}
pub(crate) use imports;

/// Implements `Importable` for storage that imports with the signature with which it exports.
macro_rules! importable {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> $crate::convert::import::Importable for $type {
            const SIGNATURE: &'static $crate::signature::Signature =
                <Self as $crate::convert::export::Storage>::SIGNATURE;
        }
    )*};
}
pub(crate) use importable;
