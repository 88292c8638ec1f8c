mod model;

use dlpack_runtime::{
    AsDlpack, Buffer, BufferMut, DataType, Device, ErrorKind, FromDlpack, IntoDlpack, ffi,
};
use dlpack_test_support::assert_refused;
use dlpack_test_support::inputs::{
    DEVICE_ADDRESS, address, on_device, packed, ramp, reinterpreted, strided, values,
};
use ort::memory::{AllocationDevice, Allocator, AllocatorType, MemoryInfo, MemoryType};
use ort::value::{
    DynTensor, DynTensorRef, DynValue, Sequence, Tensor, TensorElementType, TensorRef,
};

use self::model::session;

#[test]
fn a_run_borrows_our_tensor_and_its_output_outlives_the_session() {
    let sliced = strided(ramp(9), &[2, 3], &[3, 1], 3);
    let input = TensorRef::<f32>::from_dlpack(sliced.view()).unwrap();
    assert_eq!(
        (address(input.data_ptr()), &input.shape()[..]),
        (address(sliced.data_ptr()), &[2, 3][..])
    );

    let mut session = session("Neg");
    let output = session.run(ort::inputs![input]).unwrap().remove("y").unwrap();
    let first = address(output.try_extract_tensor::<f32>().unwrap().1);
    let tensor = output.into_dlpack().unwrap();
    session.run(ort::inputs![Tensor::from_array(([2, 3], ramp(6))).unwrap()]).unwrap();
    drop((session, sliced));
    assert_eq!((address(tensor.data_ptr()), tensor.shape()), (first, &[2, 3][..]));
    assert_eq!(values::<f32>(&tensor.view()), [-3.0, -4.0, -5.0, -6.0, -7.0, -8.0]);
}

#[test]
fn empty_tensors_and_scalars_cross_a_run() {
    let mut session = session("Neg");
    for (elements, shape) in [(vec![], &[2, 0, 3][..]), (vec![4_f32], &[])] {
        let tensor = packed(elements.clone(), shape);
        let input = DynTensorRef::from_dlpack(tensor.view()).unwrap();
        let output =
            session.run(ort::inputs![input]).unwrap().remove("y").unwrap().into_dlpack().unwrap();
        assert_eq!(output.shape(), shape);
        assert_eq!(values::<f32>(&output.view()), Vec::from_iter(elements.iter().map(|x| -x)));
    }
}

#[test]
fn an_identity_operator_gives_an_output_of_its_own() {
    let tensor = packed(ramp(4), &[4]);
    let input = TensorRef::<f32>::from_dlpack(tensor.view()).unwrap();
    let output = session("Identity").run(ort::inputs![input]).unwrap().remove("y").unwrap();
    assert_ne!(output.as_dlpack().unwrap().data_ptr(), tensor.data_ptr());
}

#[test]
fn every_dtype_crosses() {
    use TensorElementType::*;
    let both_ways = [
        (Bool, "bool"),
        (Int8, "int8"),
        (Int16, "int16"),
        (Int32, "int32"),
        (Int64, "int64"),
        (Uint8, "uint8"),
        (Uint16, "uint16"),
        (Uint32, "uint32"),
        (Uint64, "uint64"),
        (Float16, "float16"),
        (Bfloat16, "bfloat16"),
        (Float32, "float32"),
        (Float64, "float64"),
    ];
    let only_out = [(Float8E4M3FN, "float8_e4m3fn"), (Float8E5M2, "float8_e5m2"), (Int4, "int4")];
    for (element, name) in both_ways.into_iter().chain(only_out) {
        let value = DynTensor::new(&Allocator::default(), element, [2_usize, 2]).unwrap();
        let first = address(value.data_ptr());
        let tensor = value.into_dlpack().unwrap();
        assert_eq!((tensor.dtype().to_string(), address(tensor.data_ptr())), (name.into(), first));
        let back = DynTensorRef::from_dlpack(tensor.view());
        if only_out.contains(&(element, name)) {
            assert_refused(back, ErrorKind::DataType, name);
        } else {
            let back = back.unwrap();
            assert_eq!((*back.data_type(), address(back.data_ptr())), (element, first));
        }
    }
}

#[test]
fn an_owned_value_is_writable_and_a_borrowed_one_cannot_become_owned() {
    let value = Tensor::from_array(([3], ramp(3))).unwrap();
    let mut buffer = BufferMut::<f32>::from_dlpack(value.into_dlpack().unwrap()).unwrap();
    buffer[0] = 5.0;
    let borrowed = TensorRef::<f32>::from_dlpack(buffer.as_dlpack().unwrap()).unwrap();
    assert_eq!(borrowed.extract_tensor().1, [5.0, 1.0, 2.0]);
    assert!(borrowed.try_upgrade().is_err());
}

#[test]
fn what_cannot_cross_is_refused_by_its_cause() {
    let transposed = strided(ramp(6), &[2, 3], &[1, 2], 0);
    assert_refused(DynTensorRef::from_dlpack(transposed.view()), ErrorKind::Layout, "contiguous");
    assert_refused(TensorRef::<i64>::from_dlpack(transposed.view()), ErrorKind::DataType, "int64");
    let invalid = reinterpreted(&[0, 2], DataType::BOOL, &[2], &[1]);
    assert_refused(DynTensorRef::from_dlpack(invalid.view()), ErrorKind::Value, "0 or 1");

    let words = Tensor::from_string_array(([1], &["a"][..])).unwrap();
    assert_refused(words.into_dlpack(), ErrorKind::DataType, "String");
    let sequence = Sequence::new([Tensor::from_array(([1], ramp(1))).unwrap()]).unwrap();
    assert_refused(sequence.into_dyn().into_dlpack(), ErrorKind::DataType, "Sequence");
}

#[test]
fn a_device_becomes_memory_info_and_back() {
    let devices = [
        (Device::CPU, "Cpu"),
        (Device::cuda(1), "Cuda"),
        (Device::new(ffi::kDLCUDAHost, 0), "CudaPinned"),
        (Device::rocm(2), "Hip"),
        (Device::new(ffi::kDLROCMHost, 0), "HipPinned"),
        (Device::new(ffi::kDLWebGPU, 0), "WebGPU_Buf"),
    ];
    for (device, name) in devices {
        let info = MemoryInfo::try_from(device).unwrap();
        assert_eq!((info.allocation_device().as_str(), info.device_id()), (name, device.id()));
        assert_eq!(Device::try_from(info).unwrap(), device);
    }
    assert_refused(MemoryInfo::try_from(Device::new(ffi::kDLMetal, 0)), ErrorKind::Device, "metal");
    assert_refused(MemoryInfo::try_from(Device::cuda(1 << 16)), ErrorKind::Device, "cuda:65536");
    // ONNX Runtime reports this name, and refuses to take it.
    let new = |name, id, memory| MemoryInfo::new(name, id, AllocatorType::Device, memory);
    assert!(new(AllocationDevice::CANN, 0, MemoryType::Default).is_err());
    let ascend = MemoryInfo::try_from(Device::new(ffi::kDLAscend, 0));
    assert_refused(ascend, ErrorKind::Device, "got ascend:0: move the tensor to the CPU");
    let pinned = new(AllocationDevice::CUDA_PINNED, 1, MemoryType::CPUOutput).unwrap();
    assert_eq!(Device::try_from(pinned).unwrap(), Device::new(ffi::kDLCUDAHost, 0));
    let direct_ml =
        MemoryInfo::new(AllocationDevice::DIRECTML, 0, AllocatorType::Device, MemoryType::Default);
    assert_refused(Device::try_from(&direct_ml.unwrap()), ErrorKind::Device, "DML");
}

#[test]
fn device_memory_is_described_and_never_read() {
    let tensor = on_device(Device::cuda(1), &[2, 2]);
    let value = TensorRef::<f32>::from_dlpack(tensor.view()).unwrap();
    assert!(value.try_extract_tensor::<f32>().is_err());
    let view = value.as_dlpack().unwrap();
    assert_eq!((view.device(), address(view.data_ptr())), (Device::cuda(1), DEVICE_ADDRESS));
    assert_refused(view.as_slice::<f32>(), ErrorKind::Device, "cuda:1");
    let metal = on_device(Device::new(ffi::kDLMetal, 0), &[2]);
    assert_refused(DynTensorRef::from_dlpack(metal.view()), ErrorKind::Device, "metal");
}

#[test]
fn values_are_data_fields() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [1, _])]
    struct Input<'a>(#[dlpack(data)] TensorRef<'a, f32>);
    #[derive(IntoDlpack)]
    #[dlpack(shape = [1, 2])]
    struct Output(#[dlpack(data)] DynValue);

    let run = |len| {
        let tensor = packed(ramp(len), &[1, len.into()]);
        let Input(input) = Input::from_dlpack(tensor.view()).unwrap();
        Output(session("Neg").run(ort::inputs![input]).unwrap().remove("y").unwrap()).into_dlpack()
    };
    let row = Buffer::<[f32; 2]>::from_dlpack(run(2).unwrap()).unwrap();
    assert_eq!(*row, [[0.0, -1.0]]);
    assert_refused(run(3), ErrorKind::Shape, "[1, 2]");
}
