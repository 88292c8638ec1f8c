//! Devices, dtypes, errors and buffers as plain values.

use std::rc::Rc;

use dlpack_runtime::ffi::{DLDataTypeCode, DLDeviceType};
use dlpack_runtime::{
    Buffer, BufferMut, DataType, Device, DeviceBuffer, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, Rejected, TensorView, TensorViewMut,
};

#[test]
fn every_device_parses_as_it_prints() {
    for device in (-1..40).flat_map(|code| [0, 3].map(|id| Device::new(DLDeviceType(code), id))) {
        assert_eq!(device.to_string().parse::<Device>().unwrap(), device);
    }
    assert_eq!(
        [Device::CPU, Device::cuda(0), Device::rocm(2)].map(|device| device.to_string()),
        ["cpu", "cuda:0", "rocm:2"]
    );
    for text in ["", "gpu", "cuda:", "cuda:x", "cuda:0:0", "é"] {
        assert_eq!(text.parse::<Device>().unwrap_err().kind(), ErrorKind::Device);
    }
}

#[test]
fn every_dtype_parses_as_it_prints() {
    for code in (0..15).chain(18..24) {
        for (bits, lanes) in [(1, 1), (8, 1), (16, 1), (32, 4), (128, 1)] {
            let dtype = DataType::new(DLDataTypeCode(code), bits, lanes);
            assert_eq!(dtype.to_string().parse::<DataType>().unwrap(), dtype);
        }
    }
    for (dtype, text) in [
        (DataType::BOOL, "bool"),
        (DataType::BF16, "bfloat16"),
        (DataType::COMPLEX64, "complex64"),
        (DataType::F4_E2M1FN, "float4_e2m1fn"),
    ] {
        assert_eq!(
            (dtype.to_string(), text.parse::<DataType>().unwrap()),
            (text.to_owned(), dtype)
        );
    }
    for text in ["", "float", "float0", "float32x0", "f32", "int999", "é"] {
        assert_eq!(text.parse::<DataType>().unwrap_err().kind(), ErrorKind::DataType);
    }
}

#[test]
fn a_rejection_converts_with_the_question_mark() {
    fn refuse<E: From<Rejected<ManagedTensor>>>() -> Result<Buffer<u8>, E> {
        Ok(Buffer::from_dlpack(vec![1.0_f32].into_dlpack().unwrap())?)
    }
    let message =
        "cannot import Buffer: expected uint8[_], got float32[1]: convert it to uint8 first";
    assert_eq!(refuse::<Error>().unwrap_err().to_string(), message);
    assert_eq!(
        refuse::<Box<dyn std::error::Error + Send + Sync>>().unwrap_err().to_string(),
        message
    );
    assert_eq!(refuse::<anyhow::Error>().unwrap_err().to_string(), message);
}

#[test]
fn new_buffers_are_aligned_to_256_bytes() {
    for len in [0, 1, 7, 1000] {
        let zeros = BufferMut::<u16>::zeroed(len);
        let copy = Buffer::copy_of(&zeros);
        assert_eq!((zeros.as_ptr().addr() % 256, copy.as_ptr().addr() % 256), (0, 0));
        assert_eq!(*copy, vec![0; len]);
    }
}

const _: () = {
    const fn shareable<T: Send + Sync>() {}
    const fn reportable<T: std::fmt::Debug + Sync>() {}
    struct Private(#[expect(dead_code)] Rc<()>);

    shareable::<(ManagedTensor, TensorView<'_>, TensorViewMut<'_>, Error)>();
    shareable::<(Buffer<f32>, BufferMut<f32>, DeviceBuffer<f32>)>();
    reportable::<Rejected<Private>>();
};
