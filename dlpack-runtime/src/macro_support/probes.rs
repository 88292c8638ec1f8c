//! The traits through which generated code asks rustc about the user's types.

use alloc::format;
use alloc::string::String;
use core::fmt::Display;
use core::marker::PhantomData;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::unfit::Unfit;
use crate::convert::export::{IntoDlpack, Storage};
use crate::convert::import::{Adopt, CopyIn, Importable, OnlyCopies};
use crate::convert::{Container, Failure, FromIntegers, Integer, Integers};
use crate::record::{ExportRecord, ImportRecord};
use crate::tensor::{ManagedTensor, TensorView, TensorViewMut};
use crate::value::element::Plain;
use crate::value::{DataType, Device, Element};

/// Turns "does `T` implement this trait?" into a constant, so that a check can weigh several
/// answers. An inherent constant is found only if its bound holds, and otherwise that of [`Lacks`].
pub struct Probe<T: ?Sized>(PhantomData<T>);

macro_rules! probes {
    ($($name:ident $(<$item:ident $(: $item_bound:ident)?>)? = $bound:path;)*) => {
        pub trait Lacks {
            $(const $name: bool = false;)*
            const DROPPING: () = ();
            const NEVER_STORAGE: bool = false;
            const REMEDY: &'static str = "";
            const MUST_ADOPT: PhantomData<ManagedTensor> = PhantomData;

            fn __reason<E>(_: &E) -> String {
                String::new()
            }

            fn text<E>(&self, _: &E) -> String {
                String::new()
            }
        }

        $(impl<T: $bound, $($item $(: $item_bound)?)?> Probe<T> {
            pub const $name: bool = true;
        })*
    };
}

probes! {
    INTEGER = Integer;
    INTEGERS = Integers;
    FROM_INTEGERS = FromIntegers;
    GIVES_DEVICE = Gives<Device>;
    TAKES_DEVICE = TryFrom<Device>;
    GIVES_DTYPE = Gives<DataType>;
    TAKES_DTYPE = TryFrom<DataType>;
    PLAIN = Plain;
    ELEMENT = Element;
    SLICE<E> = Deref<Target = [E]>;
    SLICE_OF_ELEMENTS<E: Element> = Deref<Target = [E]>;
    STORAGE = Storage;
    EXPORTS = IntoDlpack;
    IMPORTABLE = Importable;
    ADOPTS = Adopt<ManagedTensor>;
    BORROWS = Adopt<TensorView<'static>>;
    BORROWS_MUT = Adopt<TensorViewMut<'static>>;
    COPIES = CopyIn<ManagedTensor>;
    ONLY_COPIES = OnlyCopies;
    PARAMETER = Parameter;
    STRUCTURAL = Structural;
    CONTAINER = Container;
    DERIVED_CONTAINER = Container<1>;
    LENDING_CONTAINER = Container<2>;
    SEND = Send;
    EXPORTS_RECORD = ExportRecord;
    IMPORTS_RECORD = ImportRecord;
}

impl<T: ?Sized> Lacks for Probe<T> {}

impl<E> Probe<E> {
    /// The probe of a type that generated code cannot name.
    pub fn of(_: &E) -> Self {
        Self(PhantomData)
    }
}

impl<E: Display> Probe<E> {
    /// What an error adds to the end of a message.
    pub fn __reason(error: &E) -> String {
        format!(": {error}")
    }

    /// Likewise for a probe from [`Probe::of`].
    pub fn text(&self, error: &E) -> String {
        Self::__reason(error)
    }
}

/// In a generic type no constant is evaluated until it is used, but a constant's type is checked.
impl<T: OnlyCopies> Probe<T> {
    pub const MUST_ADOPT: PhantomData<T> = PhantomData;
}

impl<T: Unfit> Probe<T> {
    pub const REMEDY: &'static str = T::REMEDY;
}

/// Stands for a type parameter in a question about every instance of a generic type.
pub trait Parameter: Structural + 'static {}

impl Parameter for f32 {}
impl Parameter for u8 {}

/// rustc derives these traits from the fields of a type that it can see. An associated type of a
/// parameter, which may be any type, has only the traits that were declared for it.
pub trait Structural: Unpin + UnwindSafe + RefUnwindSafe {}

impl<T: Unpin + UnwindSafe + RefUnwindSafe + ?Sized> Structural for T {}

/// A type that exists only if the checks in its argument pass.
pub struct Checked<const PASSED: bool>;

/// `<Checked<{ .. }> as Admits<T>>::Type` is `T`. After a failed check it is rustc's error type,
/// which brings no further errors.
pub trait Admits<T: ?Sized> {
    type Type: ?Sized;
}

impl<T: ?Sized> Admits<T> for Checked<true> {
    type Type = T;
}

/// A `device` or `dtype` field that an export can read.
pub trait Gives<T>: Clone + TryInto<T> {}

impl<F: Clone + TryInto<T>, T> Gives<T> for F {}

/// What a `check` returns: a `Result<(), E>`, where `E` is `Display`.
#[diagnostic::on_unimplemented(
    message = "a `check` cannot return `{Self}`",
    label = "this function's result",
    note = "return `Result<(), E>`, where `E: Display` says why the value is refused"
)]
pub trait Verdict {
    #[doc(hidden)]
    fn into_result(self) -> Result<(), Failure>;
}

#[diagnostic::do_not_recommend]
impl<E: Display> Verdict for Result<(), E> {
    #[inline]
    fn into_result(self) -> Result<(), Failure> {
        Ok(self?)
    }
}
