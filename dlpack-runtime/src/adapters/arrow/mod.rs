//! Arrow's numeric arrays, and fixed-size lists of them, each level of which is one more axis.

mod export;
mod import;

use arrow_array::ArrowPrimitiveType;
use arrow_schema::DataType as ArrowType;

use crate::error::error;
use crate::signature::{Access, Signature};
use crate::{Element, Error};

/// Calls `$with!` with the Arrow types that have a DLPack dtype.
macro_rules! numeric_types {
    ($with:ident) => {{
        use arrow_array::types::*;
        $with!(Int8Type, Int16Type, Int32Type, Int64Type);
        $with!(UInt8Type, UInt16Type, UInt32Type, UInt64Type);
        $with!(Float16Type, Float32Type, Float64Type);
    }};
}
use numeric_types;

/// An array of any type. Its clones share its memory, so it can neither write to it nor return it.
const ANY: Signature =
    Signature { host_only: true, access: Access::ReadOnly, ..Signature::UNKNOWN };

const fn primitive<T: ArrowPrimitiveType<Native: Element>>() -> Signature {
    Signature { dtype: Some(T::Native::DTYPE), rank: Some(1), ..ANY }
}

/// Refuses a type that is not a plain number.
#[cold]
fn not_numeric(got: &ArrowType) -> Error {
    let reason = match got {
        ArrowType::Boolean => "whose booleans are packed in bits: cast it to UInt8",
        _ if got.is_temporal() => "a temporal type, whose unit would be lost: cast it to integers",
        _ if got.is_numeric() => "a decimal type, whose scale would be lost: cast it to floats",
        _ => "which has no DLPack dtype",
    };
    let got = got.clone();
    error!(DataType, "expected integers, floats or fixed-size lists of them, got {got}, {reason}")
}
