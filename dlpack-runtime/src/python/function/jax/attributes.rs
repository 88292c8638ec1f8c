//! What a traced call leaves for the handler, as constants of the program.
//!
//! Every attribute is a string. JAX compares attributes with `==`, and so would reuse the program of
//! `0.0` for `-0.0`, and it passes no `int` above `i64::MAX`.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use super::frame::{Frame, foreign};
use crate::error::Error;
use crate::function::{Scalar, ScalarKind, ScalarParameter};

/// The name of the target, by which the handler finds the function.
pub(super) const TARGET: &str = "target";
/// The name of the parameter that each operand is for, with spaces between them.
pub(super) const OPERANDS: &str = "operands";
/// It stands before the name of each scalar, which may be one that JAX uses itself.
const SCALAR: &str = "with_";

/// The name and the value of a scalar's attribute.
pub(super) fn write(parameter: &ScalarParameter, scalar: &Scalar<'_>) -> (String, String) {
    let text = match scalar {
        Scalar::Integer(value) => value.to_string(),
        // The shortest digits that give the same float back.
        Scalar::Float(value) => format!("{value:?}"),
        Scalar::Bool(value) => value.to_string(),
        Scalar::Text(text) => text.to_string(),
        Scalar::Sizes(sizes) => Vec::from_iter(sizes.iter().map(i64::to_string)).join(" "),
    };
    (format!("{SCALAR}{}", parameter.name), text)
}

/// The scalar that [`write`] left.
pub(super) fn read<'a>(
    parameter: &ScalarParameter,
    frame: &Frame<'a>,
) -> Result<Scalar<'a>, Error> {
    let (name, kind) = (parameter.name, parameter.kind.unwrap_or(ScalarKind::Text));
    let text = frame.text(SCALAR, name)?;
    let scalar = match kind {
        ScalarKind::Integer => text.parse().ok().map(Scalar::Integer),
        ScalarKind::Float => text.parse().ok().map(Scalar::Float),
        ScalarKind::Bool => text.parse().ok().map(Scalar::Bool),
        ScalarKind::Text => Some(Scalar::Text(Cow::Borrowed(text))),
        ScalarKind::Sizes(_) => {
            let sizes = text.split_ascii_whitespace().map(|size| size.parse().ok());
            sizes.collect::<Option<_>>().map(Scalar::Sizes)
        }
    };
    scalar.ok_or_else(|| foreign(format_args!("{kind} for `{name}`, got {text:?}")))
}
