//! The part of TVM FFI's C interface that a function needs. A test compares it with `tvm/ffi/c_api.h`.

use core::ffi::{c_char, c_int, c_void};

// The values of `Any::type_index`.
pub const NONE: i32 = 0;
pub const INT: i32 = 1;
pub const BOOL: i32 = 2;
pub const FLOAT: i32 = 3;
pub const DL_TENSOR_PTR: i32 = 7;
pub const RAW_STR: i32 = 8;
pub const SMALL_STR: i32 = 11;
pub const STR: i32 = 65;
pub const SHAPE: i32 = 69;
pub const TENSOR: i32 = 70;
pub const ARRAY: i32 = 71;

/// `TVMFFIAny`: an argument or a result.
#[repr(C)]
pub struct Any {
    pub(super) type_index: i32,
    pub(super) small_str_len: u32,
    pub(super) value: Payload,
}

#[repr(C)]
pub union Payload {
    pub integer: i64,
    pub float: f64,
    pub pointer: *const c_void,
    pub bytes: [u8; 8],
}

/// `TVMFFIObject`, and the cell that follows it.
#[repr(C)]
pub struct Object<Cell> {
    _header: [u64; 3],
    pub cell: Cell,
}

/// `TVMFFIByteArray` or `TVMFFIShapeCell`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Run<T> {
    pub data: *const T,
    pub size: usize,
}

/// The start of `TVMFFISeqCell`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Sequence {
    pub data: *const Any,
    pub size: i64,
}

pub type ErrorSetRaisedFromCStr = unsafe extern "C" fn(*const c_char, *const c_char);
pub type StringFromByteArray = unsafe extern "C" fn(*const Run<u8>, *mut Any) -> c_int;
pub type EnvGetStream = unsafe extern "C" fn(i32, i32) -> *mut c_void;
