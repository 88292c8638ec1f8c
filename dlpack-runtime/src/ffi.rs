//! The C types and constants of DLPack 1.4, under their C names.
//!
//! Codes are integer newtypes and not Rust enums, because a producer may send a code that is newer
//! than this crate.

#![allow(non_upper_case_globals)]

use core::ffi::{c_char, c_int, c_void};

/// The major version of the ABI. A tensor with another one cannot be read.
pub const DLPACK_MAJOR_VERSION: u32 = 1;
/// The minor version of the ABI. Later ones only add codes.
pub const DLPACK_MINOR_VERSION: u32 = 4;

/// The consumer must not write to the tensor.
pub const DLPACK_FLAG_BITMASK_READ_ONLY: u64 = 1;
/// The producer made a copy, which the consumer alone owns.
pub const DLPACK_FLAG_BITMASK_IS_COPIED: u64 = 1 << 1;
/// Each value of under eight bits takes a whole byte.
pub const DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED: u64 = 1 << 2;

/// A version of the ABI.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLPackVersion {
    /// Changes when the layout of [`DLManagedTensorVersioned`] does.
    pub major: u32,
    /// Changes when codes are added.
    pub minor: u32,
}

/// A kind of device.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLDeviceType(pub i32);

/// A family of element types.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLDataTypeCode(pub u8);

macro_rules! codes {
    ($kind:ident: $($name:ident = $code:literal $doc:literal,)*) => {
        $(#[doc = $doc] pub const $name: $kind = $kind($code);)*
    };
}

codes! { DLDeviceType:
    kDLCPU = 1 "Ordinary host memory.",
    kDLCUDA = 2 "CUDA device memory.",
    kDLCUDAHost = 3 "Host memory pinned by CUDA.",
    kDLOpenCL = 4 "An OpenCL buffer.",
    kDLVulkan = 7 "A Vulkan buffer.",
    kDLMetal = 8 "A Metal buffer.",
    kDLVPI = 9 "A Verilog simulator's buffer.",
    kDLROCM = 10 "ROCm device memory.",
    kDLROCMHost = 11 "Host memory pinned by ROCm.",
    kDLExtDev = 12 "A device that producer and consumer define between them.",
    kDLCUDAManaged = 13 "CUDA managed memory.",
    kDLOneAPI = 14 "oneAPI unified shared memory.",
    kDLWebGPU = 15 "A WebGPU buffer.",
    kDLHexagon = 16 "A Hexagon DSP.",
    kDLMAIA = 17 "A MAIA accelerator.",
    kDLTrn = 18 "A Trainium accelerator.",
    kDLTPU = 19 "TPU device memory.",
    kDLTPUHost = 20 "Host memory pinned for a TPU.",
    kDLAscend = 21 "An Ascend accelerator.",
}

codes! { DLDataTypeCode:
    kDLInt = 0 "Signed integers.",
    kDLUInt = 1 "Unsigned integers.",
    kDLFloat = 2 "IEEE floats.",
    kDLOpaqueHandle = 3 "Handles that producer and consumer define between them.",
    kDLBfloat = 4 "Brain floats.",
    kDLComplex = 5 "Pairs of IEEE floats, the real part first.",
    kDLBool = 6 "Booleans.",
    kDLFloat8_e3m4 = 7 "The 8-bit float `e3m4`.",
    kDLFloat8_e4m3 = 8 "The 8-bit float `e4m3`.",
    kDLFloat8_e4m3b11fnuz = 9 "The 8-bit float `e4m3b11fnuz`.",
    kDLFloat8_e4m3fn = 10 "The 8-bit float `e4m3fn`.",
    kDLFloat8_e4m3fnuz = 11 "The 8-bit float `e4m3fnuz`.",
    kDLFloat8_e5m2 = 12 "The 8-bit float `e5m2`.",
    kDLFloat8_e5m2fnuz = 13 "The 8-bit float `e5m2fnuz`.",
    kDLFloat8_e8m0fnu = 14 "The 8-bit float `e8m0fnu`.",
    kDLFloat6_e2m3fn = 15 "The 6-bit float `e2m3fn`.",
    kDLFloat6_e3m2fn = 16 "The 6-bit float `e3m2fn`.",
    kDLFloat4_e2m1fn = 17 "The 4-bit float `e2m1fn`.",
    kDLBcomplex = 18 "Pairs of brain floats, the real part first.",
}

/// Where a tensor's memory is.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLDevice {
    /// The kind of device.
    pub device_type: DLDeviceType,
    /// Which device of that kind.
    pub device_id: i32,
}

/// The type of a tensor's elements.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct DLDataType {
    /// The family.
    pub code: DLDataTypeCode,
    /// The width of one lane.
    pub bits: u8,
    /// The lanes in one element: 1, except for vector types.
    pub lanes: u16,
}

/// A tensor that owns nothing.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DLTensor {
    /// An address, or on some devices an opaque handle.
    pub data: *mut c_void,
    /// Where `data` is.
    pub device: DLDevice,
    /// The rank.
    pub ndim: i32,
    /// The type of the elements.
    pub dtype: DLDataType,
    /// `ndim` sizes.
    pub shape: *mut i64,
    /// `ndim` strides, in elements. Null means row-major.
    pub strides: *mut i64,
    /// The distance from `data` to the first element.
    pub byte_offset: u64,
}

/// The legacy owning tensor, which has no version and no flags.
#[repr(C)]
#[derive(Debug)]
pub struct DLManagedTensor {
    /// The tensor.
    pub dl_tensor: DLTensor,
    /// For the producer's use.
    pub manager_ctx: *mut c_void,
    /// Frees the tensor and this struct. The consumer calls it once.
    pub deleter: Option<unsafe extern "C" fn(*mut DLManagedTensor)>,
}

/// The owning tensor of DLPack 1.0 and later.
#[repr(C)]
#[derive(Debug)]
pub struct DLManagedTensorVersioned {
    /// The producer's version.
    pub version: DLPackVersion,
    /// For the producer's use.
    pub manager_ctx: *mut c_void,
    /// Frees the tensor and this struct. The consumer calls it once.
    pub deleter: Option<unsafe extern "C" fn(*mut DLManagedTensorVersioned)>,
    /// A union of the `DLPACK_FLAG_BITMASK_*` constants.
    pub flags: u64,
    /// The tensor.
    pub dl_tensor: DLTensor,
}

/// Allocates a tensor with the dtype, shape and device of `prototype`.
pub type DLPackManagedTensorAllocator = Option<
    unsafe extern "C" fn(
        prototype: *mut DLTensor,
        out: *mut *mut DLManagedTensorVersioned,
        error_ctx: *mut c_void,
        set_error: Option<
            unsafe extern "C" fn(
                error_ctx: *mut c_void,
                kind: *const c_char,
                message: *const c_char,
            ),
        >,
    ) -> c_int,
>;

/// Exports a Python object as an owning tensor, without synchronising.
pub type DLPackManagedTensorFromPyObjectNoSync = Option<
    unsafe extern "C" fn(py_object: *mut c_void, out: *mut *mut DLManagedTensorVersioned) -> c_int,
>;

/// Makes a Python object that takes over `tensor`, without synchronising.
pub type DLPackManagedTensorToPyObjectNoSync = Option<
    unsafe extern "C" fn(
        tensor: *mut DLManagedTensorVersioned,
        out_py_object: *mut *mut c_void,
    ) -> c_int,
>;

/// Describes a Python object until control returns to Python, without synchronising.
pub type DLPackDLTensorFromPyObjectNoSync =
    Option<unsafe extern "C" fn(py_object: *mut c_void, out: *mut DLTensor) -> c_int>;

/// Gives the producer's current stream on a device.
pub type DLPackCurrentWorkStream = Option<
    unsafe extern "C" fn(
        device_type: DLDeviceType,
        device_id: i32,
        out_current_stream: *mut *mut c_void,
    ) -> c_int,
>;

/// The part of the exchange table that is the same in every version.
#[repr(C)]
#[derive(Debug)]
pub struct DLPackExchangeAPIHeader {
    /// The version of the table that follows.
    pub version: DLPackVersion,
    /// A table of an older version, or null.
    pub prev_api: *mut DLPackExchangeAPIHeader,
}

/// The C functions that a Python type offers as `__dlpack_c_exchange_api__`. Each returns 0 on success.
#[repr(C)]
#[derive(Debug)]
pub struct DLPackExchangeAPI {
    /// The version.
    pub header: DLPackExchangeAPIHeader,
    /// Never null.
    pub managed_tensor_allocator: DLPackManagedTensorAllocator,
    /// Never null.
    pub managed_tensor_from_py_object_no_sync: DLPackManagedTensorFromPyObjectNoSync,
    /// Never null.
    pub managed_tensor_to_py_object_no_sync: DLPackManagedTensorToPyObjectNoSync,
    /// May be null.
    pub dltensor_from_py_object_no_sync: DLPackDLTensorFromPyObjectNoSync,
    /// Never null.
    pub current_work_stream: DLPackCurrentWorkStream,
}
