//! Storage that is imported as a tensor by itself: a buffer, the `Raw` of `from = Raw`, or what a
//! variant holds.

use alloc::string::String;
use core::fmt::Write;
use core::mem;

use super::{Adopt, CopyIn, Fill, Importable, Incoming, Source};
use crate::error::{Error, ErrorKind};
use crate::signature::Signature;

/// Imports a `T`. `around` is the signature of what holds it.
#[cfg_attr(not(debug_assertions), inline(always))]
pub fn adopt_whole<T: Adopt<S>, S: Source>(
    source: &mut Incoming<S>,
    around: &Signature,
) -> Result<T, Error> {
    let fill = source.check(around, Fill::SHARE, &mut [])?.fill();
    T::adopt(source, fill)
}

/// Imports what a variant holds.
#[inline]
pub fn adopt_variant<T: Adopt<S>, S: Source>(
    source: &mut Incoming<S>,
    fill: Fill,
) -> Result<T, Error> {
    let fill = variant_fill::<T, S>(source, fill)?;
    T::adopt(source, fill)
}

/// Likewise, for an enum that is a `data, copy` field.
pub fn copy_variant<T: CopyIn<S>, S: Source>(
    source: &mut Incoming<S>,
    fill: Fill,
) -> Result<T, Error> {
    let fill = variant_fill::<T, S>(source, fill)?;
    T::copy_in(source, fill)
}

/// A variant is a tensor by itself, unless the type around the enum has given it a shape.
#[inline]
fn variant_fill<T: Importable, S: Source>(source: &Incoming<S>, fill: Fill) -> Result<Fill, Error> {
    let signature = const { &Signature::around(T::SIGNATURE) };
    match fill.laid_out {
        true => Ok(fill),
        false => Ok(source.check(signature, fill, &mut [])?.fill()),
    }
}

/// The search for the first of an enum's `N` variants that fits. If any may cast, it takes two rounds,
/// and the first is for those that need not.
pub struct Variants<const N: usize> {
    signature: &'static Signature,
    laid_out: bool,
    defers_casts: bool,
    refusals: [Option<Error>; N],
}

impl<const N: usize> Variants<N> {
    /// `signature` is the enum's.
    #[inline]
    pub fn new(signature: &'static Signature, fill: Fill) -> Self {
        let (laid_out, defers_casts) = (fill.laid_out, fill.may_cast || signature.casts);
        Self { signature, laid_out, defers_casts, refusals: [const { None }; N] }
    }

    /// Whether variant `k` is to be tried in this round.
    #[inline]
    pub fn is_due<S: Source>(&self, k: usize, source: &Incoming<S>) -> bool {
        let (true, Ok(tensor)) = (self.defers_casts, source.descriptor()) else {
            return self.refusals[k].is_none();
        };
        let shape = (!self.laid_out).then(|| tensor.layout().shape());
        self.signature.variants[k].1.takes_as_is(tensor.dtype(), shape)
    }

    /// Notes why variant `k` does not fit.
    #[inline]
    pub fn refuse(&mut self, k: usize, error: Error) {
        self.refusals[k] = Some(error);
    }

    /// Ends a round, with the enum's error if it was the last.
    #[inline]
    pub fn end_round(&mut self) -> Result<(), Error> {
        match mem::take(&mut self.defers_casts) {
            true => Ok(()),
            false => Err(no_variant(self.signature, &self.refusals)),
        }
    }
}

/// The error of an enum, from each variant's refusal. Its kind is that of the variant that came
/// nearest to fitting.
#[cold]
pub fn no_variant(signature: &Signature, refusals: &[Option<Error>]) -> Error {
    let refusals = refusals.iter().flatten();
    let mut message = String::from("no variant fits");
    for ((variant, _), error) in signature.variants.iter().zip(refusals.clone()) {
        // Writing to a `String` cannot fail.
        let _ = write!(message, "\n  {variant}: {}", error.cause());
    }
    let distance = |kind: &ErrorKind| {
        [ErrorKind::Shape, ErrorKind::Rank, ErrorKind::DataType].iter().position(|far| far == kind)
    };
    let kind = refusals.map(Error::kind).min_by_key(distance);
    Error::new(kind.unwrap_or(ErrorKind::DataType), message)
}
