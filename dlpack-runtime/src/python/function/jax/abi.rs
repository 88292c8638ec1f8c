//! The part of XLA's C interface that the handler uses, under the names of `xla/ffi/api/c_api.h`.
//!
//! A struct ends at the last field that is used. The tests include this file, and compare it with the
//! header, so it names nothing else of this crate.

#![allow(non_camel_case_types, non_snake_case, non_upper_case_globals)]

use core::ffi::{c_char, c_int, c_void};

pub(super) const XLA_FFI_API_MAJOR: c_int = 0;
pub(super) const XLA_FFI_Extension_Metadata: c_int = 1;
pub(super) const XLA_FFI_ExecutionStage_EXECUTE: c_int = 3;
pub(super) const XLA_FFI_ArgType_BUFFER: c_int = 1;
pub(super) const XLA_FFI_RetType_BUFFER: c_int = 1;
pub(super) const XLA_FFI_AttrType_STRING: c_int = 4;
pub(super) const XLA_FFI_Error_Code_INVALID_ARGUMENT: c_int = 3;
pub(super) const XLA_FFI_Error_Code_RESOURCE_EXHAUSTED: c_int = 8;
pub(super) const XLA_FFI_Error_Code_INTERNAL: c_int = 13;

/// Each `XLA_FFI_DataType` of whole bytes, and the dtype's name here and in JAX.
pub(super) const DTYPES: [(c_int, &str); 23] = [
    (11, "float32"),
    (4, "int32"),
    (12, "float64"),
    (5, "int64"),
    (1, "bool"),
    (2, "int8"),
    (3, "int16"),
    (6, "uint8"),
    (7, "uint16"),
    (8, "uint32"),
    (9, "uint64"),
    (10, "float16"),
    (16, "bfloat16"),
    (15, "complex64"),
    (18, "complex128"),
    (19, "float8_e5m2"),
    (20, "float8_e4m3fn"),
    (23, "float8_e4m3b11fnuz"),
    (24, "float8_e5m2fnuz"),
    (25, "float8_e4m3fnuz"),
    (28, "float8_e4m3"),
    (29, "float8_e3m4"),
    (33, "float8_e8m0fnu"),
];

#[repr(C)]
pub(super) struct XLA_FFI_Extension_Base {
    pub(super) struct_size: usize,
    pub(super) r#type: c_int,
    pub(super) next: *mut Self,
}

#[repr(C)]
pub(super) struct XLA_FFI_Metadata_Extension {
    pub(super) extension_base: XLA_FFI_Extension_Base,
    pub(super) metadata: *mut XLA_FFI_Metadata,
}

#[repr(C)]
pub(super) struct XLA_FFI_Metadata {
    pub(super) struct_size: usize,
    pub(super) api_version: XLA_FFI_Api_Version,
    pub(super) traits: u32,
}

#[repr(C)]
pub(super) struct XLA_FFI_Api_Version {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) major_version: c_int,
    pub(super) minor_version: c_int,
}

#[repr(C)]
pub(super) struct XLA_FFI_Api {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) api_version: XLA_FFI_Api_Version,
    pub(super) internal_api: *const c_void,
    pub(super) XLA_FFI_Error_Create:
        unsafe extern "C" fn(*mut XLA_FFI_Error_Create_Args) -> *mut c_void,
}

#[repr(C)]
pub(super) struct XLA_FFI_Error_Create_Args {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) message: *const c_char,
    pub(super) errc: c_int,
}

#[repr(C)]
pub(super) struct XLA_FFI_CallFrame {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) api: *const XLA_FFI_Api,
    pub(super) ctx: *mut c_void,
    pub(super) stage: c_int,
    pub(super) args: XLA_FFI_Args,
    pub(super) rets: XLA_FFI_Rets,
    pub(super) attrs: XLA_FFI_Attrs,
}

#[repr(C)]
pub(super) struct XLA_FFI_Args {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) size: i64,
    pub(super) types: *const c_int,
    pub(super) args: *const *const c_void,
}

#[repr(C)]
pub(super) struct XLA_FFI_Rets {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) size: i64,
    pub(super) types: *const c_int,
    pub(super) rets: *const *const c_void,
}

#[repr(C)]
pub(super) struct XLA_FFI_Attrs {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) size: i64,
    pub(super) types: *const c_int,
    pub(super) names: *const *const XLA_FFI_ByteSpan,
    pub(super) attrs: *const *const c_void,
}

#[repr(C)]
pub(super) struct XLA_FFI_ByteSpan {
    pub(super) ptr: *const c_char,
    pub(super) len: usize,
}

#[repr(C)]
pub(super) struct XLA_FFI_Buffer {
    pub(super) struct_size: usize,
    pub(super) extension_start: *mut XLA_FFI_Extension_Base,
    pub(super) dtype: c_int,
    pub(super) data: *mut c_void,
    pub(super) rank: i64,
    pub(super) dims: *const i64,
}
