//! Storage that is imported as a tensor by itself: a buffer, the `Raw` of `from = Raw`, or what a
//! variant holds.

use alloc::string::String;
use core::fmt::Write;

use super::{Adopt, Fill, Incoming, Source};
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
    _: Fill,
) -> Result<T, Error> {
    adopt_whole(source, const { &Signature::around(T::SIGNATURE) })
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
