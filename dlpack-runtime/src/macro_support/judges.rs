//! Traits that let rustc judge a field's type, in words that name the role.

use core::fmt::Display;
use core::marker::PhantomData;

use crate::convert::{
    Adopt, CopyIn, Failure, Importable, Integer, Integers, IntoDlpack, Source, Storage,
};
use crate::tensor::{ManagedTensor, TensorView, TensorViewMut};
use crate::value::{DataType, Device};

/// Generated code names a field's type as `<T as Judge>::Same`. Where `T` is wrong, that is one
/// error, and rustc is silent about each use of the type.
macro_rules! judges {
    ($($name:ident: [$($bounds:tt)*], $message:literal, $note:literal;)*) => {$(
        #[diagnostic::on_unimplemented(message = $message, label = "wrong type for this role", note = $note)]
        pub trait $name: $($bounds)* {
            type Same;
        }

        #[diagnostic::do_not_recommend]
        impl<T: $($bounds)*> $name for T {
            type Same = T;
        }
    )*};
}

judges! {
    Size: [Integer],
        "`{Self}` cannot be a size, a stride or an offset",
        "use an integer type, such as `usize`";
    Sizes: [Integers],
        "`{Self}` cannot be a shape or strides",
        "use an array, a `Vec` or a boxed slice of integers; or list a field per axis on the type, as in `shape = [height, width]` or `strides = [pitch, 1]`";
    ToDevice: [Clone + TryInto<Device>],
        "an export cannot read a device from `{Self}`",
        "use `Device`, or a type that is `Clone` and `TryInto<Device>`";
    FromDevice: [TryFrom<Device>],
        "an import cannot store a device in `{Self}`",
        "use `Device`, or a type that is `TryFrom<Device>`";
    ToDtype: [Clone + TryInto<DataType>],
        "an export cannot read a dtype from `{Self}`",
        "use `DataType`, or a type that is `Clone` and `TryInto<DataType>`";
    FromDtype: [TryFrom<DataType>],
        "an import cannot store a dtype in `{Self}`",
        "use `DataType`, or a type that is `TryFrom<DataType>`";
}

/// What a `check` returns.
#[diagnostic::on_unimplemented(
    message = "a `check` cannot return `{Self}`",
    label = "this function's result",
    note = "return `Result<(), E>`, where `E: Display` says why the value is refused"
)]
pub trait Verdict {
    fn into_result(self) -> Result<(), Failure>;
}

#[diagnostic::do_not_recommend]
impl<E: Display> Verdict for Result<(), E> {
    #[inline]
    fn into_result(self) -> Result<(), Failure> {
        Ok(self?)
    }
}

pub type View = TensorView<'static>;
pub type ViewMut = TensorViewMut<'static>;

/// Turns "does `T` implement this trait?" into a constant, so that a check can weigh several
/// answers. An inherent constant is found only if its bound holds, and otherwise that of [`Lacks`].
pub struct Probe<T: ?Sized, S = ManagedTensor>(PhantomData<S>, PhantomData<T>);

macro_rules! probes {
    ($($name:ident: $bound:path;)*) => {
        pub trait Lacks {
            $(const $name: bool = false;)*
        }

        $(impl<T: $bound, S: Source> Probe<T, S> {
            pub const $name: bool = true;
        })*
    };
}

probes! {
    ADOPTS: Adopt<S>;
    COPIES: CopyIn<S>;
    EXPORTS: IntoDlpack;
    IMPORTS: Importable;
    IS_SEND: Send;
    IS_STORAGE: Storage;
}

impl<T: ?Sized, S> Lacks for Probe<T, S> {}
