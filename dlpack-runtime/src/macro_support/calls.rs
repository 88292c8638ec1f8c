//! The small steps that would otherwise be written out in every expansion.

use alloc::string::String;
use core::marker::PhantomData;

use crate::convert::Failure;
use crate::convert::export::{Metadata, Storage};
use crate::convert::import::Source;
use crate::error::{Error, ErrorKind, Rejected, Remedy, error};
use crate::signature::{Access, Signature};
use crate::storage::{DeviceSlice, DeviceSliceMut};
use crate::tensor::{Loan, ManagedTensor, Region};
use crate::value::Element;

pub type Result<T> = core::result::Result<T, Error>;
pub type Exported<T> = core::result::Result<ManagedTensor, Rejected<T>>;
pub type Imported<T, S> = core::result::Result<T, <S as Source>::Error>;
/// The outcome of the user's own code.
type Attempt<T> = core::result::Result<T, Failure>;

/// A closure around an expression, whose type shows that of the elements.
pub type ShowsElement<V, T> = fn(&mut V) -> Attempt<PhantomData<T>>;

/// Admits only an integer as a constant in a list, where `as` would take a float too. The caller
/// passes `Integer::to_i64`, so that an error names that trait and not this function.
#[inline]
pub const fn constant<I>(value: I, _: fn(I) -> Option<i64>) -> I {
    value
}

/// `T::SIGNATURE`, for an impl with a `where` clause. If that named the constant itself, rustc would
/// evaluate it once more under the clause, with every constant that it is built from.
pub const fn storage_signature<T: Storage + ?Sized>() -> &'static Signature {
    T::SIGNATURE
}

/// The end of a derived `lend`: the type around it must agree with the `loan`.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn constrain<'a>(outer: &Metadata<'_>, loan: Result<Loan<'a>>) -> Result<Loan<'a>> {
    outer.constrain(loan?)
}

/// Runs an expression that uses `?`.
#[inline]
pub fn attempt<T>(expression: impl FnOnce() -> Attempt<T>) -> Result<T> {
    expression().map_err(Failure::into_error)
}

pub fn element_of<T>(_: &[T]) -> PhantomData<T> {
    PhantomData
}

pub fn device_element_of<T>(_: DeviceSlice<'_, T>) -> PhantomData<T> {
    PhantomData
}

/// The signature of a `data` or `device_data` expression, from the type of a closure around it.
pub const fn signature_of<V, T: Element>(
    access: Access,
    host_only: bool,
    _: ShowsElement<V, T>,
) -> Signature {
    Signature { host_only, ..Signature::flat::<T>(access) }
}

/// Runs a `device_data` expression.
#[inline]
pub fn device_region<'a, V, T: Element>(
    value: &'a V,
    shared: impl FnOnce(&'a V) -> Attempt<DeviceSlice<'a, T>>,
) -> Result<Region<'a>> {
    Ok(attempt(|| shared(value))?.into_region())
}

/// Runs a `device_data_mut` expression, and then `device_data` if that gave nothing.
#[inline]
pub fn device_region_mut<'a, V, T: Element>(
    value: &'a mut V,
    exclusive: impl for<'b> FnOnce(&'b mut V) -> Attempt<Option<DeviceSliceMut<'b, T>>>,
    shared: impl FnOnce(&'a V) -> Attempt<DeviceSlice<'a, T>>,
) -> Result<Region<'a>> {
    let pointer = &raw mut *value;
    // SAFETY: this reborrows `value`, for which the borrow checker would keep the borrow alive on
    // both paths. `exclusive` serves any lifetime, so only its result can hold the borrow, and a
    // `Failure` or a `None` holds none. `value` is used again only then.
    match attempt(|| exclusive(unsafe { &mut *pointer }))? {
        Some(slice) => Ok(slice.into_region()),
        None => device_region(value, shared),
    }
}

/// The outcome of a `try_from`. The error is dropped here, as it may hold the storage.
#[inline]
pub fn converted<T, E>(outcome: core::result::Result<T, E>, text: fn(&E) -> String) -> Result<T> {
    outcome.map_err(|error| Error::new(ErrorKind::Check, text(&error)))
}

/// The answer to a shared borrow of a type that has only `data_mut`.
#[cold]
pub fn needs_exclusive_borrow() -> Error {
    error!(
        Unsupported,
        remedy = Remedy::in_rust("add `data = ...` beside it"),
        "a type with only `data_mut` needs `&mut self`"
    )
}

/// A builder's field before it is set.
#[derive(Debug)]
pub struct Missing;

/// A builder's field once it is set.
#[derive(Debug)]
pub struct Given<T>(#[doc(hidden)] pub T);

/// What `build()` asks of each required field. `Name` is a type that is named after the field.
#[diagnostic::on_unimplemented(
    message = "the builder lacks `{Name}`",
    label = "call that field's setter before this"
)]
pub trait IsGiven<T, Name> {
    #[doc(hidden)]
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
