//! The module `ffi`. Every struct is written out whole, so none can gain a field.

use std::ffi::{c_char, c_int, c_void};
use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicUsize, Ordering};

use dlpack_runtime::ffi::*;
use dlpack_runtime::{Buffer, ErrorKind, FromDlpack, ManagedTensor, TensorView, TensorViewMut};

use crate::support::{Outcome, ramp, refusal, values};

implements!(DLPackVersion, DLDeviceType, DLDataTypeCode, DLDevice, DLDataType:
    Copy + Debug + Eq + Hash + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe);
implements!(DLTensor, DLManagedTensor, DLManagedTensorVersioned, DLPackExchangeAPIHeader, DLPackExchangeAPI:
    Debug + Unpin + UnwindSafe + RefUnwindSafe);
implements!(DLTensor: Copy);

const VERSION: DLPackVersion =
    DLPackVersion { major: DLPACK_MAJOR_VERSION, minor: DLPACK_MINOR_VERSION };

#[test]
fn every_code_has_its_value() {
    assert_eq!((VERSION.major, VERSION.minor.min(4)), (1, 4));
    let flags: [u64; 3] = [
        DLPACK_FLAG_BITMASK_READ_ONLY,
        DLPACK_FLAG_BITMASK_IS_COPIED,
        DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED,
    ];
    assert_eq!(flags, [1, 2, 4]);

    assert_eq!([kDLCPU, kDLCUDA, kDLCUDAHost, kDLOpenCL], [1, 2, 3, 4].map(DLDeviceType));
    let later = [
        kDLVulkan,
        kDLMetal,
        kDLVPI,
        kDLROCM,
        kDLROCMHost,
        kDLExtDev,
        kDLCUDAManaged,
        kDLOneAPI,
        kDLWebGPU,
        kDLHexagon,
        kDLMAIA,
        kDLTrn,
        kDLTPU,
        kDLTPUHost,
        kDLAscend,
    ];
    assert!(later.iter().map(|device| device.0).eq(7..=21_i32));

    let codes = [
        kDLInt,
        kDLUInt,
        kDLFloat,
        kDLOpaqueHandle,
        kDLBfloat,
        kDLComplex,
        kDLBool,
        kDLFloat8_e3m4,
        kDLFloat8_e4m3,
        kDLFloat8_e4m3b11fnuz,
        kDLFloat8_e4m3fn,
        kDLFloat8_e4m3fnuz,
        kDLFloat8_e5m2,
        kDLFloat8_e5m2fnuz,
        kDLFloat8_e8m0fnu,
        kDLFloat6_e2m3fn,
        kDLFloat6_e3m2fn,
        kDLFloat4_e2m1fn,
        kDLBcomplex,
    ];
    assert!(codes.into_iter().eq((0..=18_u8).map(DLDataTypeCode)));
}

fn header(data: &mut [i32; 3], size: &mut i64) -> DLTensor {
    DLTensor {
        data: data.as_mut_ptr().cast(),
        device: DLDevice { device_type: kDLCPU, device_id: 0 },
        ndim: 1,
        dtype: DLDataType { code: kDLInt, bits: 32, lanes: 1 },
        shape: size,
        strides: null_mut(),
        byte_offset: 4,
    }
}

#[test]
fn a_header_is_borrowed() -> Outcome {
    let (mut data, mut size) = ([1, 2, 3], 2);
    let mut header = header(&mut data, &mut size);
    // SAFETY: the header describes `data`, which nothing else uses meanwhile.
    unsafe { TensorViewMut::from_raw(&mut header) }?.into_slice::<i32>()?.reverse();
    // SAFETY: likewise.
    assert_eq!(unsafe { TensorView::from_raw(&header) }?.as_slice::<i32>()?, [3, 2]);
    Ok(())
}

#[test]
fn a_producer_of_either_version_is_deleted_once() -> Outcome {
    static DELETED: AtomicUsize = AtomicUsize::new(0);
    extern "C" fn delete<T>(_: *mut T) {
        DELETED.fetch_add(1, Ordering::SeqCst);
    }
    let (mut data, mut size) = ([1, 2, 3], 2);
    let (dl_tensor, manager_ctx) = (header(&mut data, &mut size), null_mut());

    let mut versioned = DLManagedTensorVersioned {
        version: VERSION,
        manager_ctx,
        deleter: Some(delete),
        flags: DLPACK_FLAG_BITMASK_READ_ONLY,
        dl_tensor,
    };
    // SAFETY: the header and the data outlive the tensor.
    let mut tensor = unsafe { ManagedTensor::from_raw(&mut versioned) }?;
    assert_eq!(refusal(tensor.view_mut()), ErrorKind::ReadOnly);
    assert_eq!(*Buffer::<i32>::from_dlpack(tensor)?, [2, 3]);
    versioned.version.major += 1;
    // SAFETY: likewise.
    assert_eq!(refusal(unsafe { ManagedTensor::from_raw(&mut versioned) }), ErrorKind::Version);
    assert_eq!(DELETED.load(Ordering::SeqCst), 2);

    let mut legacy = DLManagedTensor { dl_tensor, manager_ctx, deleter: Some(delete) };
    // SAFETY: likewise.
    let mut tensor = unsafe { ManagedTensor::from_raw_legacy(&mut legacy) }?;
    assert!(tensor.is_read_only());
    // SAFETY: `data` is mutable, and nothing else uses it meanwhile.
    unsafe { tensor.assume_writable() };
    tensor.view_mut()?.into_slice::<i32>()?.fill(9);
    drop(tensor);
    assert_eq!((data, DELETED.load(Ordering::SeqCst)), ([1, 9, 9], 3));
    Ok(())
}

#[test]
fn an_export_goes_to_c_and_back() -> Outcome {
    let pointer: *mut DLManagedTensorVersioned = ramp::<u8>(&[2]).into_raw();
    // SAFETY: `into_raw` gives the tensor up.
    let tensor = unsafe { ManagedTensor::from_raw(pointer) }?;
    let pointer: *mut DLManagedTensor = tensor.into_raw_legacy()?;
    // SAFETY: so does `into_raw_legacy`.
    let tensor = unsafe { ManagedTensor::from_raw_legacy(pointer) }?;
    assert_eq!(values::<u8>(&tensor.into_raw_legacy().unwrap_err().into_inner()), [0, 1]);
    Ok(())
}

#[test]
fn an_exchange_table_is_filled_in() {
    type Managed = *mut DLManagedTensorVersioned;
    type SetError = Option<unsafe extern "C" fn(*mut c_void, *const c_char, *const c_char)>;
    macro_rules! entry {
        ($Alias:ty, $($parameter:ty),*) => {{
            extern "C" fn fail($(_: $parameter),*) -> c_int {
                -1
            }
            let entry: $Alias = Some(fail);
            entry
        }};
    }
    let table = DLPackExchangeAPI {
        header: DLPackExchangeAPIHeader { version: VERSION, prev_api: null_mut() },
        managed_tensor_allocator: entry!(
            DLPackManagedTensorAllocator,
            *mut DLTensor,
            *mut Managed,
            *mut c_void,
            SetError
        ),
        managed_tensor_from_py_object_no_sync: entry!(
            DLPackManagedTensorFromPyObjectNoSync,
            *mut c_void,
            *mut Managed
        ),
        managed_tensor_to_py_object_no_sync: entry!(
            DLPackManagedTensorToPyObjectNoSync,
            Managed,
            *mut *mut c_void
        ),
        dltensor_from_py_object_no_sync: entry!(
            DLPackDLTensorFromPyObjectNoSync,
            *mut c_void,
            *mut DLTensor
        ),
        current_work_stream: entry!(DLPackCurrentWorkStream, DLDeviceType, i32, *mut *mut c_void),
    };
    assert_eq!(size_of_val(&table), 8 + 6 * size_of::<usize>());
}
