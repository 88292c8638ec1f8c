//! The small steps that would otherwise be written out in every expansion.

use core::marker::PhantomData;

use crate::convert::export::{Metadata, Storage};
use crate::convert::import::Source;
use crate::convert::{Failure, Integer};
use crate::error::{Error, Rejected, error};
use crate::signature::{Access, Signature};
use crate::tensor::ManagedTensor;
use crate::value::Element;

pub type Result<T> = core::result::Result<T, Error>;
pub type Exported<T> = core::result::Result<ManagedTensor, Rejected<T>>;
pub type Imported<T, S> = core::result::Result<T, <S as Source>::Error>;
/// The outcome of the user's own code.
type Attempt<T> = core::result::Result<T, Failure>;

/// Admits only an integer as a constant in a list, where `as` would take a float too.
#[inline]
pub const fn constant<I: Integer>(value: I) -> I {
    value
}

/// Runs an expression that uses `?`.
#[inline]
pub fn attempt<T>(expression: impl FnOnce() -> Attempt<T>) -> Result<T> {
    expression().map_err(Failure::into_error)
}

pub fn element_of<T>(_: &[T]) -> PhantomData<T> {
    PhantomData
}

/// The signature of a `data = ...` expression, from the type of a closure around it.
pub const fn signature_of<V, T: Element>(
    access: Access,
    _: fn(&mut V) -> Attempt<PhantomData<T>>,
) -> Signature {
    Signature::flat::<T>(access)
}

/// The answer to a shared borrow of a type that has only `data_mut`.
#[cold]
pub fn needs_exclusive_borrow() -> Error {
    error!(Unsupported, "a type with only `data_mut` needs `&mut self`: add `data = ...` beside it")
}

/// A builder's field before it is set.
pub struct Missing;

/// A builder's field once it is set.
pub struct Given<T>(pub T);

/// What `build()` asks of each required field. `Name` is a type that is named after the field.
#[diagnostic::on_unimplemented(
    message = "the builder lacks `{Name}`",
    label = "call that field's setter before this"
)]
pub trait IsGiven<T, Name> {
    fn get(self) -> T;
}

#[diagnostic::do_not_recommend]
impl<T, Name> IsGiven<T, Name> for Given<T> {
    #[inline]
    fn get(self) -> T {
        self.0
    }
}

/// The end of a builder's `build()`: tries the export, and then the type's own `check`.
#[inline]
pub fn build<T: Storage>(
    mut value: T,
    name: &'static str,
    lends_shared: bool,
    check: impl FnOnce(&T) -> Attempt<()>,
) -> Result<T> {
    let outer = &Metadata::NONE;
    let fits = if lends_shared { value.lend(outer) } else { value.lend_mut(outer) }.map(drop);
    match fits.and_then(|()| attempt(|| check(&value))) {
        Ok(()) => Ok(value),
        Err(error) => Err(error.during("build", name)),
    }
}
