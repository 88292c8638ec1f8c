use std::sync::mpsc;
use std::time::Duration;

use candle_core::{CpuStorage, DType, Device, Storage, Tensor};
use dlpack_runtime::candle::{copy_from_dlpack, copy_to_dlpack, with_view};
use dlpack_runtime::{DataType, ErrorKind, FromDlpack};
use dlpack_test_support::assert_refused;
use dlpack_test_support::inputs::{address, on_device, packed, ramp, strided, values};

fn cube() -> Tensor {
    Tensor::from_vec(ramp(24), (2, 3, 4), &Device::Cpu).unwrap()
}

fn flat(tensor: &Tensor) -> Vec<f32> {
    tensor.flatten_all().unwrap().to_vec1().unwrap()
}

fn first_element(tensor: &Tensor) -> usize {
    let (storage, layout) = tensor.storage_and_layout();
    let Storage::Cpu(CpuStorage::F32(elements)) = &*storage else { panic!("not float32") };
    address(&elements[layout.start_offset()])
}

#[test]
fn a_view_is_in_place_and_a_copy_is_not() {
    let tensors = [
        cube(),
        cube().transpose(0, 2).unwrap(),
        cube().narrow(2, 1, 2).unwrap(),
        cube().get(1).unwrap().broadcast_left(2).unwrap(),
        cube().sum_all().unwrap(),
    ];
    for tensor in tensors {
        let shape = Vec::from_iter(tensor.dims().iter().map(|&size| size as i64));
        let (first, expected) = (first_element(&tensor), flat(&tensor));
        let seen = with_view(&tensor, |view| (address(view.data_ptr()), values(&view))).unwrap();
        assert_eq!(seen, (first, expected.clone()));

        let copy = copy_to_dlpack(&tensor).unwrap();
        assert_eq!((copy.shape(), copy.view().as_slice().unwrap()), (&shape[..], &expected[..]));
        assert!(address(copy.data_ptr()) != first && !copy.is_read_only());
    }
}

#[test]
fn strided_and_empty_tensors_copy_in() {
    let tensor = strided(ramp(12), &[2, 2], &[-6, 2], 7);
    let copy = copy_from_dlpack(tensor.view()).unwrap();
    assert_eq!(copy.to_vec2::<f32>().unwrap(), [[7.0, 9.0], [1.0, 3.0]]);

    let empty = copy_from_dlpack(packed(ramp(0), &[2, 0, 3]).view()).unwrap();
    assert_eq!(copy_to_dlpack(&empty).unwrap().shape(), [2, 0, 3]);
    assert_eq!(copy_to_dlpack(&cube().narrow(0, 2, 0).unwrap()).unwrap().shape(), [0, 3, 4]);
}

#[test]
fn every_dtype_crosses_both_ways() {
    let dtypes = [
        (DType::U8, DataType::U8),
        (DType::U32, DataType::U32),
        (DType::I16, DataType::I16),
        (DType::I32, DataType::I32),
        (DType::I64, DataType::I64),
        (DType::BF16, DataType::BF16),
        (DType::F16, DataType::F16),
        (DType::F32, DataType::F32),
        (DType::F64, DataType::F64),
        (DType::F8E4M3, DataType::F8_E4M3FN),
    ];
    for (theirs, ours) in dtypes {
        let tensor =
            Tensor::new(&[1_f32, 2.0, 12.0], &Device::Cpu).unwrap().to_dtype(theirs).unwrap();
        let out = copy_to_dlpack(&tensor).unwrap();
        let back = copy_from_dlpack(out.view()).unwrap();
        assert_eq!((out.dtype(), back.dtype()), (ours, theirs));
        assert_eq!(flat(&back.to_dtype(DType::F32).unwrap()), [1.0, 2.0, 12.0]);
    }
}

#[test]
fn a_wrong_dtype_or_device_is_refused_by_name() {
    assert_refused(copy_from_dlpack(packed(vec![1_i8], &[1]).view()), ErrorKind::DataType, "int8");
    let far = on_device(dlpack_runtime::Device::cuda(0), &[2]);
    assert_refused(copy_from_dlpack(far.view()), ErrorKind::Device, "cuda:0");
    let raw = Tensor::from_raw_buffer(&[0], DType::F4, &[2], &Device::Cpu).unwrap();
    assert_refused(copy_to_dlpack(&raw), ErrorKind::DataType, "F4");
}

#[test]
fn a_write_from_a_clone_waits_for_the_view() {
    let tensor = cube();
    let (clone, (done, written)) = (tensor.clone(), mpsc::channel());
    with_view(&tensor, |view| {
        std::thread::spawn(move || done.send(clone.zero_set()));
        assert!(written.recv_timeout(Duration::from_millis(50)).is_err());
        assert_eq!(values::<f32>(&view), ramp(24));
    })
    .unwrap();
    written.recv().unwrap().unwrap();
    assert_eq!(flat(&tensor), [0.0; 24]);
}

#[test]
fn a_tensor_is_a_copied_data_field() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_, 3])]
    struct Points(#[dlpack(data, copy)] Tensor);

    assert_eq!(flat(&Points::from_dlpack(packed(ramp(6), &[2, 3])).unwrap().0), ramp(6));
    assert_refused(Points::from_dlpack(packed(ramp(6), &[3, 2])), ErrorKind::Shape, "[_, 3]");
}
