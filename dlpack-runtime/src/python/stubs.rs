//! The type hints from which `maturin generate-stubs` writes a module's stubs.
//!
//! Each is `Annotated[kind, "uint8[height, width, 3]"]`. A type checker tests the kind, and the reader
//! gets the dtype and the shape.

use pyo3::PyTypeInfo;
pub use pyo3::inspect::{PyStaticConstant, PyStaticExpr};
use pyo3::{type_hint_identifier as name, type_hint_subscript as subscript, type_hint_union};

use super::Tensor;
use super::route::Library;
use crate::signature::Signature;
use crate::value::DataType;

/// The hint `Annotated[$kind, $text]`, from a `PyStaticExpr` and a `Text`. It must be all of a constant's
/// value, which alone can keep the parts that it borrows.
#[doc(hidden)]
#[macro_export]
macro_rules! __annotated {
    ($kind:expr, $text:expr $(,)?) => {{
        use $crate::python::stubs::{ANNOTATED, PyStaticConstant, PyStaticExpr};
        PyStaticExpr::Subscript {
            value: &ANNOTATED,
            slice: &PyStaticExpr::Tuple {
                elts: &[
                    $kind,
                    PyStaticExpr::Constant {
                        value: PyStaticConstant::Str(const { &$text }.as_str()),
                    },
                ],
            },
        }
    }};
}

/// `typing.Annotated`.
pub const ANNOTATED: PyStaticExpr = name!("typing", "Annotated");
/// `typing.Any`.
pub const ANY: PyStaticExpr = name!("typing", "Any");
/// [`Tensor`], which is `Any` unless the module exports the class.
pub const TENSOR: PyStaticExpr = <Tensor as PyTypeInfo>::TYPE_HINT;

const ND_ARRAY: PyStaticExpr = name!("numpy.typing", "NDArray");

/// A stub cannot declare a protocol of its own, so this borrows NumPy's. JAX's stubs do not meet it, but
/// make its arrays buffers. NumPy's `ArrayLike` would let a `str` in, and keep a plain producer out.
const OTHER_ARRAYS: PyStaticExpr = type_hint_union!(
    subscript!(name!("numpy", "_SupportsDLPack"), ANY),
    name!("typing_extensions", "Buffer"),
    name!("typing_extensions", "CapsuleType")
);

/// The hints that depend on a dtype.
struct Hints {
    ndarray: PyStaticExpr,
    argument: PyStaticExpr,
}

macro_rules! hints {
    ($scalar:expr) => {
        const {
            let ndarray = subscript!(ND_ARRAY, $scalar);
            Hints {
                ndarray,
                argument: type_hint_union!(subscript!(ND_ARRAY, $scalar), OTHER_ARRAYS),
            }
        }
    };
}

const fn hints(dtype: Option<DataType>) -> Hints {
    macro_rules! numpy_has {
        ($($dtype:ident $name:literal)*) => {
            match dtype {
                $(Some(DataType::$dtype) => hints!(name!("numpy", $name)),)*
                _ => hints!(ANY),
            }
        };
    }
    numpy_has! {
        BOOL "bool_" I8 "int8" I16 "int16" I32 "int32" I64 "int64"
        U8 "uint8" U16 "uint16" U32 "uint32" U64 "uint64"
        F16 "float16" F32 "float32" F64 "float64" COMPLEX64 "complex64" COMPLEX128 "complex128"
    }
}

/// What a caller may pass for a type.
pub const fn argument(signature: &Signature) -> PyStaticExpr {
    const NUMBERS: PyStaticExpr =
        type_hint_union!(name!("numpy._typing", "_ArrayLikeNumber_co"), OTHER_ARRAYS);
    if signature.casts { NUMBERS } else { hints(signature.dtype).argument }
}

/// For a constant inside a `match`, which cannot use what the pattern binds.
pub(super) const fn or_unknown(signature: Option<&'static Signature>) -> &'static Signature {
    match signature {
        Some(signature) => signature,
        None => &Signature::UNKNOWN,
    }
}

/// The class of a framework's arrays.
pub(super) const fn array_of(library: Library, signature: &Signature) -> PyStaticExpr {
    match library {
        Library::Numpy => hints(signature.dtype).ndarray,
        Library::Torch => name!("torch", "Tensor"),
        Library::Jax => name!("jax", "Array"),
        Library::Tensorflow => name!("tensorflow", "Tensor"),
        Library::Cupy => name!("cupy", "ndarray"),
    }
}

/// What a record is returned as.
pub const DICT: PyStaticExpr = subscript!(name!("builtins", "dict"), name!("builtins", "str"), ANY);
