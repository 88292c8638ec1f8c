//! Prints the library's header, or with an argument what the runtime assumes of TVM's, as C++ assertions.

#[path = "../../dlpack-runtime/src/function/tvm/abi.rs"]
mod abi;

use std::any::type_name;
use std::mem::offset_of;

use abi::{Any, Object, Payload, Run, Sequence};
use dlpack_runtime::ffi::DLTensor;

fn main() {
    match std::env::args().len() {
        1 => print!("{}", sample::c_header()),
        _ => assertions(),
    }
}

/// The offset and the size of a field, under its names in C.
macro_rules! field {
    ($c_type:ident . $c_field:ident, $type:ty, $($field:ident).+) => {{
        fn size<T, F>(_: fn(&T) -> *const F) -> usize {
            size_of::<F>()
        }
        let (c_type, c_field) = (stringify!($c_type), stringify!($c_field));
        #[allow(unused_unsafe)]
        // SAFETY: the closure is never called.
        let size = size(|value: &$type| unsafe { &raw const value.$($field).+ });
        assert(&format!("offsetof({c_type}, {c_field})"), offset_of!($type, $($field).+));
        assert(&format!("sizeof({c_type}::{c_field})"), size);
    }};
}

fn assert(expression: &str, value: impl std::fmt::Display) {
    println!("static_assert({expression} == {value});");
}

fn assertions() {
    println!("#include <tvm/ffi/c_api.h>\n#include <tvm/ffi/extra/c_env_api.h>");
    println!("#include <cstddef>\n#include <type_traits>");
    for (name, index) in [
        ("None", abi::NONE),
        ("Int", abi::INT),
        ("Bool", abi::BOOL),
        ("Float", abi::FLOAT),
        ("DLTensorPtr", abi::DL_TENSOR_PTR),
        ("RawStr", abi::RAW_STR),
        ("SmallStr", abi::SMALL_STR),
        ("Str", abi::STR),
        ("Shape", abi::SHAPE),
        ("Tensor", abi::TENSOR),
        ("Array", abi::ARRAY),
    ] {
        assert(&format!("kTVMFFI{name}"), index);
    }
    assert("sizeof(TVMFFIAny)", size_of::<Any>());
    assert("alignof(TVMFFIAny)", align_of::<Any>());
    assert("sizeof(TVMFFIAny::v_uint64)", size_of::<Payload>());
    field!(TVMFFIAny.type_index, Any, type_index);
    field!(TVMFFIAny.small_str_len, Any, small_str_len);
    field!(TVMFFIAny.v_int64, Any, value.integer);
    field!(TVMFFIAny.v_float64, Any, value.float);
    field!(TVMFFIAny.v_ptr, Any, value.pointer);
    field!(TVMFFIAny.v_c_str, Any, value.pointer);
    field!(TVMFFIAny.v_obj, Any, value.pointer);
    field!(TVMFFIAny.v_bytes, Any, value.bytes);
    assert("sizeof(TVMFFIObject)", offset_of!(Object<DLTensor>, cell));
    assert("sizeof(TVMFFIObject)", offset_of!(Object<Run<u8>>, cell));
    assert("sizeof(TVMFFIObject)", offset_of!(Object<Sequence>, cell));
    field!(TVMFFIByteArray.data, Run<u8>, data);
    field!(TVMFFIByteArray.size, Run<u8>, size);
    field!(TVMFFIShapeCell.data, Run<i64>, data);
    field!(TVMFFIShapeCell.size, Run<i64>, size);
    field!(TVMFFISeqCell.data, Sequence, data);
    field!(TVMFFISeqCell.size, Sequence, size);
    signature::<abi::ErrorSetRaisedFromCStr>("TVMFFIErrorSetRaisedFromCStr");
    signature::<abi::StringFromByteArray>("TVMFFIStringFromByteArray");
    signature::<abi::EnvGetStream>("TVMFFIEnvGetStream");
}

/// Spells a function pointer's Rust type in C++.
fn signature<F>(name: &str) {
    let in_c = |ty: &str| match ty.rsplit([' ', ':']).next().unwrap() {
        "" => "void",
        "i32" => "int32_t",
        "i8" | "u8" if ty.starts_with("*const") => "const char *",
        "c_void" if ty.starts_with("*mut") => "void *",
        "Run<u8>" if ty.starts_with("*const") => "const TVMFFIByteArray *",
        "Any" if ty.starts_with("*mut") => "TVMFFIAny *",
        _ => panic!("no C type is listed for {ty}"),
    };
    let (_, rest) = type_name::<F>().split_once('(').unwrap();
    let (parameters, result) = rest.split_once(')').unwrap();
    let parameters = parameters.split(", ").map(in_c).collect::<Vec<_>>().join(", ");
    let result = in_c(result.trim_start_matches(" -> "));
    assert(&format!("std::is_same_v<decltype({name}), {result}({parameters})>"), true);
}
