//! Foreign headers: the odd ones are adopted, the bad ones refused, and each is deleted once.

use std::ptr::null_mut;

use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::ffi::{self, DLDataTypeCode, DLDeviceType, DLManagedTensorVersioned};
use dlpack_runtime::{
    Buffer, DataType, Device, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor, TensorView,
};
use dlpack_test_support::allocator::bytes_allocated;
use dlpack_test_support::floats::ramp;
use dlpack_test_support::producer::Producer;
use dlpack_test_support::types::Matrix;

fn matrix() -> Producer {
    Producer::new(&[2, 3], Some(&[3, 1]))
}

fn malformed() -> Vec<(Producer, ErrorKind, &'static str)> {
    use ErrorKind::{Layout, Malformed, Rank};
    let dtype = |code, bits, lanes| {
        matrix().with(|p| p.tensor.dtype = DataType::new(code, bits, lanes).into())
    };
    vec![
        (matrix().with(|p| p.tensor.ndim = -1), Malformed, "rank of 0 or more, got -1"),
        (Producer::new(&[1; 65], None), Rank, "at most 64 axes, got 65"),
        (matrix().with(|p| p.tensor.ndim = i32::MAX), Rank, "at most 64 axes"),
        (matrix().with(|p| p.tensor.shape = null_mut()), Malformed, "null `shape`"),
        (matrix().with(|p| p.tensor.data = null_mut()), Malformed, "null `data`"),
        (
            matrix().with(|p| (p.tensor.data, p.tensor.byte_offset) = (null_mut(), 64)),
            Malformed,
            "null `data`",
        ),
        (Producer::new(&[2, -3], None), Malformed, "got -3 on axis 1"),
        (Producer::new(&[0, i64::MIN], None), Malformed, "on axis 1"),
        (Producer::new(&[1 << 40, 1 << 40], None), Malformed, "overflow"),
        (Producer::new(&[0, 1 << 40, 1 << 40], None), Malformed, "overflow"),
        (Producer::new(&[1 << 62], None), Malformed, "overflow"),
        (Producer::new(&[3], Some(&[i64::MAX])), Malformed, "overflow"),
        (Producer::new(&[2], Some(&[i64::MIN])), Malformed, "overflow"),
        (Producer::new(&[2], Some(&[-(1 << 58)])), Malformed, "overflow"),
        (matrix().with(|p| p.tensor.byte_offset = u64::MAX), Malformed, "overflow"),
        (
            matrix().with(|p| p.tensor.data = std::ptr::without_provenance_mut(usize::MAX - 7)),
            Malformed,
            "overflow",
        ),
        (dtype(ffi::kDLFloat, 0, 1), Malformed, "0 bits"),
        (dtype(ffi::kDLFloat, 32, 0), Malformed, "0 lanes"),
        (dtype(ffi::kDLFloat4_e2m1fn, 8, 1), Malformed, "code 17 with 8 bits"),
        (
            Producer::new(&[2], Some(&[2])).with(|p| p.tensor.dtype = DataType::F4_E2M1FN.into()),
            Layout,
            "packed",
        ),
    ]
}

#[test]
fn a_malformed_header_is_refused_at_once_and_deleted() {
    for import in [Producer::import, Producer::import_legacy] {
        for (producer, kind, words) in malformed() {
            let deletions = producer.deletions.clone();
            let (result, bytes) = bytes_allocated(|| import(producer));
            let error = result.expect_err(words);
            assert_eq!(error.kind(), kind, "{error}");
            assert!(error.to_string().contains(words), "{error}");
            assert_eq!(deletions.get(), 1, "{error}");
            assert!(bytes < 2048, "{error} took {bytes} bytes");
        }
    }
}

#[test]
fn a_malformed_header_is_refused_as_a_view() {
    for (producer, kind, _) in malformed() {
        // SAFETY: the producer outlives the call, and no view comes of it.
        assert_eq!(unsafe { TensorView::from_raw(&producer.tensor) }.unwrap_err().kind(), kind);
    }
}

#[test]
fn null_pointers_are_refused() {
    // SAFETY: null is allowed.
    let error = unsafe { ManagedTensor::from_raw(null_mut()) }.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
    // SAFETY: null is allowed.
    let error = unsafe { ManagedTensor::from_raw_legacy(null_mut()) }.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
    // SAFETY: null is allowed.
    let error = unsafe { TensorView::from_raw(null_mut()) }.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Malformed);
}

#[test]
fn of_another_major_version_only_the_deleter_is_read() {
    /// Ends where the stable part of the header does, so that a sanitizer sees any further read.
    #[repr(C)]
    struct Future {
        version: [u32; 2],
        deletions: *mut usize,
        deleter: unsafe extern "C" fn(*mut Future),
    }
    unsafe extern "C" fn delete(future: *mut Future) {
        // SAFETY: the test boxed it.
        let future = unsafe { Box::from_raw(future) };
        // SAFETY: the counter outlives the import.
        unsafe { *future.deletions += 1 };
    }
    let mut deletions = 0;
    let future = Box::into_raw(Box::new(Future {
        version: [2, 0],
        deletions: &raw mut deletions,
        deleter: delete,
    }));
    // SAFETY: it is a tensor of a later version.
    let error = unsafe { ManagedTensor::from_raw(future.cast()) }.unwrap_err();
    assert_eq!((error.kind(), deletions), (ErrorKind::Version, 1));
    assert!(error.to_string().contains("expected DLPack version 1.x, got 2.0"), "{error}");
}

#[test]
fn a_later_minor_version_and_unknown_flags_are_accepted() {
    let producer = matrix().with(|p| (p.version.minor, p.flags) = (99, 1 << 40));
    assert_eq!(*Matrix::from_dlpack(producer.import().unwrap()).unwrap().values, ramp(6));
}

#[test]
fn a_null_deleter_is_not_called() {
    let producer = matrix();
    let mut managed = DLManagedTensorVersioned {
        version: producer.version,
        manager_ctx: null_mut(),
        deleter: None,
        flags: 0,
        dl_tensor: producer.tensor,
    };
    // SAFETY: the producer outlives the tensor.
    let tensor = unsafe { ManagedTensor::from_raw(&raw mut managed) }.unwrap();
    assert_eq!(*Matrix::from_dlpack(tensor).unwrap().values, ramp(6));
    assert_eq!(producer.deletions.get(), 0);
}

#[test]
fn axes_of_size_one_have_no_say_in_contiguity() {
    let tensor = Producer::new(&[1, 1, 4, 4], Some(&[1, i64::MIN, 4, 1])).import().unwrap();
    assert_eq!(tensor.strides(), [16, 16, 4, 1]);
    assert_eq!(tensor.view().as_slice::<f32>().unwrap(), ramp(16));
}

#[test]
fn an_empty_tensor_may_have_any_strides_and_no_data() {
    let producer =
        Producer::new(&[2, 0, 3], Some(&[i64::MIN, 7, -1])).with(|p| p.tensor.data = null_mut());
    let tensor = producer.import().unwrap();
    assert_eq!((tensor.strides(), tensor.data_ptr()), (&[3, 3, 1][..], null_mut()));
    assert_eq!(tensor.view().as_slice::<f32>().unwrap(), [0.0; 0]);
}

#[test]
fn rank_zero_is_one_element() {
    let tensor = Producer::new(&[], None)
        .with(|p| (p.tensor.shape, p.tensor.byte_offset) = (null_mut(), 20))
        .import()
        .unwrap();
    assert_eq!(tensor.view().as_slice::<f32>().unwrap(), [5.0]);
}

#[test]
fn rank_64_is_accepted() {
    let mut shape = [1; 64];
    (shape[0], shape[63]) = (2, 3);
    let tensor = Producer::new(&shape, None).import().unwrap();
    assert_eq!((tensor.shape(), tensor.strides()[0]), (&shape[..], 3));
    assert_eq!(tensor.view().copy().unwrap().view().as_slice::<f32>().unwrap(), ramp(6));
}

#[test]
fn the_producers_shape_is_never_read_again() {
    let producer = matrix();
    let shape = producer.tensor.shape;
    let tensor = producer.import().unwrap();
    // SAFETY: the tensor keeps the producer's shape alive.
    unsafe { shape.write(1000) };
    assert_eq!(Matrix::from_dlpack(tensor).unwrap().shape, [2, 3]);
}

#[test]
fn unknown_codes_are_carried_or_refused_by_name() {
    let device = Device::new(DLDeviceType(42), 3);
    let tensor = matrix()
        .with(|p| (p.tensor.device, p.tensor.byte_offset) = (device.into(), 8))
        .import()
        .unwrap();
    assert_eq!((tensor.device(), tensor.byte_offset()), (device, 8));
    assert!(Matrix::from_dlpack(tensor).unwrap_err().to_string().contains("got device42:3"));

    let dtype = DataType::new(DLDataTypeCode(77), 16, 1);
    let tensor = matrix().with(|p| p.tensor.dtype = dtype.into()).import().unwrap();
    assert_eq!(tensor.dtype(), dtype);
    assert!(Matrix::from_dlpack(tensor).unwrap_err().to_string().contains("got code77_16[2, 3]"));
}

#[test]
fn an_unsuitable_tensor_is_handed_back_and_then_deleted_once() {
    let on = |kind| matrix().with(|p| p.tensor.device = Device::new(kind, 0).into());
    let cases = [
        (
            matrix().with(|p| p.tensor.dtype = DataType::I32.into()),
            ErrorKind::DataType,
            "expected float32[_, _], got int32[2, 3]",
        ),
        (Producer::new(&[6], None), ErrorKind::Rank, "expected float32[_, _], got float32[6]"),
        (Producer::new(&[3, 2], Some(&[1, 3])), ErrorKind::Layout, "`copy`"),
        (
            Producer::new(&[2, 3], Some(&[6, 2])),
            ErrorKind::Layout,
            "got shape [2, 3] with strides [6, 2]",
        ),
        (matrix().with(|p| p.tensor.byte_offset = 1), ErrorKind::Alignment, "aligned to 4 bytes"),
        (on(ffi::kDLCUDA), ErrorKind::Device, "expected host memory, got cuda:0"),
        (on(ffi::kDLCUDAManaged), ErrorKind::Device, "synchronize"),
    ];
    for (producer, kind, words) in cases {
        let deletions = producer.deletions.clone();
        let tensor = producer.import().unwrap();
        let before = (tensor.data_ptr(), tensor.shape().to_vec());
        let (error, tensor) = Matrix::from_dlpack(tensor).unwrap_err().into_parts();
        let message = error.to_string();
        assert_eq!(error.kind(), kind, "{message}");
        assert!(
            message.starts_with("cannot import Matrix: ") && message.contains(words),
            "{message}"
        );
        assert_eq!(((tensor.data_ptr(), tensor.shape().to_vec()), deletions.get()), (before, 0));
        drop(tensor);
        assert_eq!(deletions.get(), 1);
    }
}

#[test]
fn pinned_memory_is_host_memory() {
    let pinned = Device::new(ffi::kDLCUDAHost, 0);
    let matrix =
        Matrix::from_dlpack(matrix().with(|p| p.tensor.device = pinned.into()).import().unwrap())
            .unwrap();
    assert_eq!((&*matrix.values, matrix.device), (&*ramp(6), pinned));
    assert_eq!(matrix.into_dlpack().unwrap().device(), pinned);
}

#[test]
fn bools_are_checked_unless_the_element_says_not() {
    let bytes = || {
        vec![0, 1, 2, 255].into_iter().map(UncheckedBool).collect::<Vec<_>>().into_dlpack().unwrap()
    };
    let error = Buffer::<bool>::from_dlpack(bytes()).unwrap_err().into_error();
    assert_eq!(error.kind(), ErrorKind::Value);
    assert_eq!(Buffer::<UncheckedBool>::from_dlpack(bytes()).unwrap()[3], UncheckedBool(255));
}

#[test]
fn padded_sub_byte_elements_keep_their_flag() {
    let padded = ffi::DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
    let tensor = matrix()
        .with(|p| (p.tensor.dtype, p.flags) = (DataType::F4_E2M1FN.into(), padded))
        .import()
        .unwrap();
    let copy = tensor.view().copy().unwrap().into_raw();
    // SAFETY: the header lives until its deleter runs.
    assert_eq!(unsafe { (*copy).flags }, padded);
    // SAFETY: `into_raw` gave it up.
    let copy = unsafe { ManagedTensor::from_raw(copy) }.unwrap();
    assert_eq!(copy.into_raw_legacy().unwrap_err().error().kind(), ErrorKind::DataType);
}

#[test]
fn padded_lanes_are_sized_as_the_official_header_sizes_them() {
    // Two pairs of fp4 fill two bytes, so a tensor that starts there is apart from them.
    let at = |address: usize| {
        let producer = Producer::new(&[2], None).with(|p| {
            p.tensor.data = std::ptr::without_provenance_mut(address);
            p.tensor.device = Device::rocm(0).into();
            p.tensor.dtype = DataType::new(ffi::kDLFloat4_e2m1fn, 4, 2).into();
            p.flags = ffi::DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED;
        });
        producer.import().unwrap()
    };
    assert!(at(256).view().overlaps(&at(257).view()));
    assert!(!at(256).view().overlaps(&at(258).view()));
}

#[test]
fn a_copy_too_large_to_allocate_is_an_error() {
    #[derive(Debug, FromDlpack)]
    #[dlpack(shape = [_, _])]
    struct Copied {
        #[dlpack(data, copy)]
        _values: Vec<f32>,
    }
    for side in [1 << 28, 1 << 31] {
        let tensor = Producer::new(&[side, side], Some(&[0, 0])).import().unwrap();
        assert_eq!(tensor.view().copy().unwrap_err().kind(), ErrorKind::OutOfMemory);
        assert_eq!(Copied::from_dlpack(tensor).unwrap_err().error().kind(), ErrorKind::OutOfMemory);
    }
    assert_eq!(Buffer::<f64>::try_zeroed(usize::MAX).unwrap_err().kind(), ErrorKind::OutOfMemory);
}
