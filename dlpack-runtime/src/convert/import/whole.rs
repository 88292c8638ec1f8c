//! Storage that is imported as a tensor by itself: a buffer, the `Raw` of `from = Raw`, or what a
//! variant holds.

use alloc::vec::Vec;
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
    fill: Fill,
    defers_casts: bool,
    refusals: [Option<Error>; N],
}

impl<const N: usize> Variants<N> {
    /// `signature` is the enum's.
    #[inline]
    pub fn new(signature: &'static Signature, fill: Fill) -> Self {
        let defers_casts = fill.may_cast || signature.casts;
        Self { signature, fill, defers_casts, refusals: [const { None }; N] }
    }

    /// Whether variant `k` is to be tried in this round.
    #[inline]
    pub fn is_due<S: Source>(&self, k: usize, source: &Incoming<S>) -> bool {
        let (true, Ok(tensor)) = (self.defers_casts, source.descriptor()) else {
            return self.refusals[k].is_none();
        };
        let shape = (!self.fill.laid_out).then(|| tensor.layout().shape());
        self.signature.variants[k].1.takes_as_is(tensor.dtype(), shape)
    }

    /// Notes why variant `k` does not fit.
    #[inline]
    pub fn refuse(&mut self, k: usize, error: Error) {
        self.refusals[k] =
            Some(error.written(!self.fill.may_copy && self.signature.variants[k].1.writes()));
    }

    /// Ends a round, with the enum's error if it was the last.
    #[inline]
    pub fn end_round<S: Source>(&mut self, source: &Incoming<S>) -> Result<(), Error> {
        match mem::take(&mut self.defers_casts) {
            true => Ok(()),
            false => Err(no_variant(self.signature, source, &self.refusals)),
        }
    }
}

/// The error of an enum. It gives the refusals of the variants whose dtype matched, or else lists the
/// dtypes. Its kind is that of the variant that came nearest to fitting.
#[cold]
pub fn no_variant<S: Source>(
    signature: &Signature,
    source: &Incoming<S>,
    refusals: &[Option<Error>],
) -> Error {
    let names = signature.variants.iter().map(|&(name, _)| name);
    let mut parts = Vec::from_iter(names.zip(refusals.iter().flatten().cloned()));
    let distance = |kind: &ErrorKind| {
        [ErrorKind::Shape, ErrorKind::Rank, ErrorKind::DataType].iter().position(|far| far == kind)
    };
    let kinds = parts.iter().map(|(_, error)| error.kind());
    let kind = kinds.min_by_key(distance).unwrap_or(ErrorKind::DataType);
    if kind != ErrorKind::DataType {
        parts.retain(|(_, error)| error.kind() != ErrorKind::DataType);
    } else if let (Some(dtypes), Ok(tensor)) = (signature.dtypes(), source.descriptor()) {
        if !signature.takes_as_is(tensor.dtype(), None) {
            return Error::new(kind, format_args!("expected {dtypes}, got {tensor}"))
                .with_remedy_of(refusals.iter().flatten());
        }
    }
    Error::new(kind, "no variant fits").with_parts(parts)
}
