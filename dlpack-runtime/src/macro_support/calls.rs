//! The small steps that would otherwise be written out in every expansion.

use core::marker::PhantomData;

use crate::convert::{
    Access, Adopt, Description, Facts, Failure, Incoming, Integer, Rank, Source, Spec, Storage,
    Variants,
};
use crate::error::{Error, Rejected, error};
use crate::ffi::DLDeviceType;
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

pub const fn first_known(ranks: &[Option<usize>]) -> Option<usize> {
    match ranks {
        [] => None,
        [None, others @ ..] => first_known(others),
        [known, ..] => *known,
    }
}

/// Runs an expression that uses `?`.
#[inline]
pub fn attempt<T>(expression: impl FnOnce() -> Attempt<T>) -> Result<T> {
    expression().map_err(Failure::into_error)
}

pub fn element_of<T>(_: &[T]) -> PhantomData<T> {
    PhantomData
}

/// The facts of a `data = ...` expression, from the type of a closure around it.
pub const fn facts_of<V, T: Element>(
    access: Access,
    _: fn(&mut V) -> Attempt<PhantomData<T>>,
) -> Facts {
    Facts::flat::<T>(access)
}

/// The answer to a shared borrow of a type that has only `data_mut`.
#[cold]
pub fn needs_exclusive_borrow() -> Error {
    error!(Unsupported, "a type with only `data_mut` needs `&mut self`: add `data = ...` beside it")
}

/// The attributes under which storage is a tensor by itself: one axis, if it is flat.
const fn alone(facts: &Facts) -> Spec {
    let rank = if matches!(facts.rank, Rank::Flat) { Some(1) } else { None };
    Spec { rank, ..Spec::named("") }
}

/// The facts of a type that is converted, with `From`, from storage that has `facts`.
pub const fn converted(facts: &Facts) -> Facts {
    Facts { gives_back: false, ..facts.within(&alone(facts)) }
}

/// Imports the `Raw` of `from = Raw`, or what a variant holds.
#[inline]
pub fn adopt_whole<T: Adopt<S>, S: Source>(
    source: &mut Incoming<S>,
    device: Option<DLDeviceType>,
) -> Result<T> {
    let spec = Spec { device, ..const { alone(&T::FACTS) } };
    let method = source.plan(&spec, &T::FACTS)?.method();
    T::adopt(source, method)
}

/// The error of an enum, from each variant's name and refusal.
#[cold]
pub fn no_variant<const N: usize>(refusals: [(&'static str, Error); N]) -> Error {
    let mut variants = Variants::default();
    for (name, error) in refusals {
        variants.refuse(name, error);
    }
    variants.into_error()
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
    let outer = &Description::NONE;
    let fits = if lends_shared { value.lend(outer) } else { value.lend_mut(outer) }.map(drop);
    match fits.and_then(|()| attempt(|| check(&value))) {
        Ok(()) => Ok(value),
        Err(error) => Err(error.during("build", name)),
    }
}
