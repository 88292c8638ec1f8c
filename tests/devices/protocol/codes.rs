//! Every device code crosses unchanged, and only addresses are ever offset.

use std::sync::Arc;

use dlpack_runtime::ffi::DLPACK_FLAG_BITMASK_READ_ONLY;
use dlpack_runtime::{
    AsDlpackMut, DataType, Device, DeviceBuffer, ErrorKind, FromDlpack, IntoDlpack,
};
use dlpack_test_support::header::{Header, UNMAPPED};

use crate::Field;

/// Pinned memory is host memory.
pub const HOST: [i32; 4] = [1, 3, 11, 20];
/// CUDA, ROCm and CUDA's managed memory.
pub const ADDRESSED: [i32; 3] = [2, 10, 13];
/// Every other code of DLPack 1.4, and one that it does not have.
pub const OPAQUE: [i32; 13] = [4, 7, 8, 9, 12, 14, 15, 16, 17, 18, 19, 21, 99];

fn every_code() -> impl Iterator<Item = i32> {
    HOST.into_iter().chain(ADDRESSED).chain(OPAQUE)
}

fn round_trip(header: &Header) -> Header {
    Header::consume(Field::from_dlpack(header.produce()).unwrap().into_dlpack().unwrap())
}

#[test]
fn a_derived_type_crosses_on_every_code_and_deletes_once() {
    for code in every_code() {
        for flags in [0, DLPACK_FLAG_BITMASK_READ_ONLY] {
            let header = Header { device: (code, 3), flags, ..Header::matrix(code) };
            let alive = Arc::new(());
            let field = Field::from_dlpack(header.produce_counted(&alive)).unwrap();
            assert_eq!((field.device.kind().0, field.device.id()), (code, 3));
            assert_eq!((field.values.device(), field.values.len()), (field.device, 6));
            assert_eq!(field.values.is_read_only(), flags != 0);

            let tensor = field.into_dlpack().unwrap();
            assert_eq!(Arc::strong_count(&alive), 2);
            assert_eq!(Header::consume(tensor), header);
            assert_eq!(Arc::strong_count(&alive), 1);
        }
    }
}

#[test]
fn an_address_takes_in_the_offset() {
    for code in HOST.into_iter().chain(ADDRESSED) {
        let header = Header { byte_offset: 64, ..Header::matrix(code) };
        assert_eq!(round_trip(&header), Header { data: UNMAPPED + 64, ..Header::matrix(code) });
    }
}

#[test]
fn an_opaque_handle_is_never_offset() {
    for code in OPAQUE {
        // A handle need not be aligned, and may be as high as it likes.
        for data in [1, UNMAPPED + 1, usize::MAX] {
            let header =
                Header { data, byte_offset: 64, strides: vec![-4, 1], ..Header::matrix(code) };
            assert_eq!(round_trip(&header), header);

            let field = Field::from_dlpack(header.produce()).unwrap();
            assert_eq!((field.values.data_ptr().addr(), field.values.byte_offset()), (data, 48));
            assert_eq!((field.values.len(), field.offset), (7, 4));

            let row = field.into_builder().shape([3]).strides([1]).offset(1).build().unwrap();
            let row = Header::consume(row);
            assert_eq!((row.data, row.byte_offset), (data, 52));
        }
    }
}

/// PyTorch gives a view on oneAPI a `data` of its own, and dpctl gives it an offset.
#[test]
fn oneapi_tensors_overlap_by_address() {
    let at = |data, byte_offset| {
        Header { data, byte_offset, shape: vec![4], ..Header::vector(14) }.produce()
    };
    let whole = at(UNMAPPED, 0);
    for (data, byte_offset, overlaps) in
        [(12, 0, true), (0, 12, true), (16, 0, false), (8, 8, false)]
    {
        assert_eq!(whole.view().overlaps(&at(UNMAPPED + data, byte_offset).view()), overlaps);
    }
}

#[test]
fn a_layout_must_lie_inside_device_memory_too() {
    for code in every_code() {
        let mut field = Field::from_dlpack(Header::matrix(code).produce()).unwrap();
        field.offset = 1;
        assert_eq!(field.into_dlpack().unwrap_err().error().kind(), ErrorKind::Layout);
    }
}

#[test]
fn an_empty_tensor_keeps_its_device() {
    for code in every_code() {
        let empty = Header { data: 0, shape: vec![0, 3], ..Header::matrix(code) };
        let exported = round_trip(&empty);
        assert_eq!(
            (exported.device, exported.data, exported.shape),
            (empty.device, 0, empty.shape)
        );
    }
}

#[test]
fn the_device_field_must_agree_with_the_storage() {
    for wrong in [Device::CPU, Device::cuda(1), Device::rocm(0)] {
        let mut field = Field::from_dlpack(Header::matrix(2).produce()).unwrap();
        field.device = wrong;
        let error = field.into_dlpack().unwrap_err().into_error();
        assert_eq!(error.kind(), ErrorKind::Device);
        assert!(error.to_string().ends_with(&format!("cuda:0, got {wrong}")), "{error}");
    }
}

#[test]
fn a_type_for_cuda_refuses_every_other_code() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_], device = "cuda")]
    struct OnCuda(#[dlpack(data)] DeviceBuffer<f32>);

    let second = Header { device: (2, 1), ..Header::vector(2) };
    let value = OnCuda::from_dlpack(second.produce()).unwrap();
    assert_eq!(Header::consume(value.into_dlpack().unwrap()), second);

    for code in every_code().filter(|&code| code != 2) {
        let (error, tensor) =
            OnCuda::from_dlpack(Header::vector(code).produce()).unwrap_err().into_parts();
        let cause = format!("expected a tensor on cuda, got one on {}", tensor.device());
        assert!(error.kind() == ErrorKind::Device && error.to_string().contains(&cause), "{error}");

        let refused = OnCuda(DeviceBuffer::from_dlpack(tensor).unwrap()).into_dlpack().unwrap_err();
        assert!(refused.to_string().contains(&cause), "{refused}");
    }
}

#[test]
fn booleans_on_a_device_are_not_inspected() {
    let header = Header { dtype: DataType::BOOL.into(), ..Header::vector(2) };
    let mut mask = DeviceBuffer::<bool>::from_dlpack(header.produce()).unwrap();
    assert_eq!(mask.as_dlpack_mut().unwrap().data_ptr().addr(), UNMAPPED);
    assert_eq!(Header::consume(mask.into_dlpack().unwrap()), header);
}

#[test]
fn a_device_buffer_checks_dtype_alignment_and_the_flag() {
    let refusal = |header: Header| {
        DeviceBuffer::<f32>::from_dlpack(header.produce()).unwrap_err().error().kind()
    };
    let cuda = Header::vector(2);
    assert_eq!(
        refusal(Header { dtype: DataType::F64.into(), ..cuda.clone() }),
        ErrorKind::DataType
    );
    assert_eq!(refusal(Header { byte_offset: 2, ..cuda.clone() }), ErrorKind::Alignment);
    assert_eq!(refusal(Header { strides: vec![2], ..cuda.clone() }), ErrorKind::Layout);

    let frozen = Header { flags: DLPACK_FLAG_BITMASK_READ_ONLY, ..cuda };
    let mut frozen = DeviceBuffer::<f32>::from_dlpack(frozen.produce()).unwrap();
    assert_eq!(frozen.as_dlpack_mut().unwrap_err().kind(), ErrorKind::ReadOnly);
}
