//! Storage that is imported as a tensor by itself: a buffer, the `Raw` of `from = Raw`, or what a
//! variant holds.

use alloc::string::String;
use core::fmt::Write;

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

/// The error of an enum, from each variant's refusal. Its kind is that of the variant that came
/// nearest to fitting.
#[cold]
pub fn no_variant(signature: &Signature, refusals: &[Error]) -> Error {
    let mut message = String::from("no variant fits");
    for ((variant, _), error) in signature.variants.iter().zip(refusals) {
        // Writing to a `String` cannot fail.
        let _ = write!(message, "\n  {variant}: {}", error.cause());
    }
    let distance = |kind: &ErrorKind| {
        [ErrorKind::Shape, ErrorKind::Rank, ErrorKind::DataType].iter().position(|far| far == kind)
    };
    let kind = refusals.iter().map(Error::kind).min_by_key(distance);
    Error::new(kind.unwrap_or(ErrorKind::DataType), message)
}
