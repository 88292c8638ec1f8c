//! Imported tensors as kernel arguments.

use cudarc::driver::{CudaContext, DeviceSlice};
use dlpack_devices::SlowAdd;
use dlpack_runtime::cudarc::{KernelArg, KernelArgMut};
use dlpack_runtime::element::UncheckedBool;
use dlpack_runtime::{AsDlpack, AsDlpackMut, DeviceBuffer, ErrorKind, IntoDlpack, ManagedTensor};

use crate::mock::{Mock, download, foreign, handle, waits};

#[test]
fn a_kernel_on_another_stream_is_ordered_both_ways_without_blocking() {
    let mock = Mock::new();
    let [theirs, ours] = mock.streams();
    let kernel = SlowAdd::load(ours.clone()).unwrap();
    let (input, mut output) = (foreign(&theirs, &[1.0_f32, 2.0]), foreign(&theirs, &[0.0_f32; 2]));
    mock.log();
    {
        let input = KernelArg::new(input.view(), &ours).unwrap();
        let mut output = KernelArgMut::new(output.view_mut().unwrap(), &ours).unwrap();
        kernel.launch(&mut output, &input, 10.0, 0).unwrap();
    }
    let (there, back) = (waits(&ours, &theirs), waits(&theirs, &ours));
    assert_eq!(mock.log(), [there.clone(), there, back.clone(), back]);

    // The producer frees the input on its own stream, which must not overtake the kernel.
    drop(input);
    assert_eq!(output.stream(), handle(&theirs));
    assert_eq!(download(&theirs, &output), [11.0, 12.0]);
}

#[test]
fn the_tensors_own_stream_needs_no_wait() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let tensor = foreign(&stream, &[1.0_f32, 2.0]);
    mock.log();
    assert_eq!(download(&stream, &tensor), [1.0, 2.0]);
    assert_eq!(mock.log(), [""; 0]);
}

#[test]
fn a_safe_operation_is_ordered_on_any_stream_even_if_the_argument_is_forgotten() {
    let mock = Mock::new();
    let [theirs, ours] = mock.streams();
    let third = ours.context().new_stream().unwrap();
    for stream in [&theirs, &ours, &third] {
        let mut tensor = foreign(&theirs, &[1.0_f32, 2.0]);
        let mut argument = KernelArgMut::<f32>::new(tensor.view_mut().unwrap(), &ours).unwrap();
        stream.memcpy_htod(&[7.0], &mut argument).unwrap();
        std::mem::forget(argument);
        assert_eq!(download(&theirs, &tensor), [7.0, 2.0]);
    }
}

#[test]
fn any_rank_and_a_trailing_axis_are_accepted() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let values = foreign(&stream, &[1.0_f32, 2.0, 3.0, 4.0, 5.0]);
    let matrix = values.into_builder().shape([2, 2]).offset(1).build().unwrap();
    assert_eq!(download(&stream, &matrix), [2.0, 3.0, 4.0, 5.0]);
    assert_eq!(KernelArg::<[f32; 2]>::new(matrix.view(), &stream).unwrap().len(), 2);
}

#[test]
fn a_tensor_that_does_not_suit_is_refused_by_cause() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let second = CudaContext::new(1).unwrap().default_stream();
    let four = || foreign(&stream, &[0.0_f32; 4]).into_builder();
    let cases: [(ManagedTensor, ErrorKind, &str); 5] = [
        (vec![0.0_f32].into_dlpack().unwrap(), ErrorKind::Device, "got one on cpu"),
        (foreign(&second, &[0.0_f32]), ErrorKind::Device, "got one on cuda:1"),
        (foreign(&stream, &[0_i32]), ErrorKind::DataType, "got int32"),
        (four().shape([2]).strides([2]).build().unwrap(), ErrorKind::Layout, "contiguous"),
        (four().shape([2, 2]).strides([1, 2]).build().unwrap(), ErrorKind::Layout, "row-major"),
    ];
    mock.log();
    for (mut tensor, kind, cause) in cases {
        let shared = KernelArg::<f32>::new(tensor.view(), &stream).unwrap_err();
        let mutable = KernelArgMut::<f32>::new(tensor.view_mut().unwrap(), &stream).unwrap_err();
        for error in [shared, mutable] {
            assert!(error.kind() == kind && error.to_string().contains(cause), "{error}");
        }
    }
}

#[test]
fn a_mask_is_written_only_as_bool() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let mut mask = foreign(&stream, &[true, false]);
    let error = KernelArgMut::<UncheckedBool>::new(mask.view_mut().unwrap(), &stream).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::DataType);
    assert_eq!(KernelArgMut::<bool>::new(mask.view_mut().unwrap(), &stream).unwrap().len(), 2);
}

#[test]
fn managed_memory_is_not_lent_while_the_host_may_read_it() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    // SAFETY: the mock's memory starts as zeros.
    let unified = unsafe { stream.context().alloc_unified::<f32>(2, true) }.unwrap();
    let mut tensor = DeviceBuffer::try_from(unified).unwrap().into_dlpack().unwrap();
    tensor.synchronize().unwrap();
    let error = KernelArgMut::<f32>::new(tensor.view_mut().unwrap(), &stream).unwrap_err();
    assert!(error.to_string().contains("move_to_stream"), "{error}");

    tensor.move_to_stream(handle(&stream)).unwrap();
    let mut argument = KernelArgMut::<f32>::new(tensor.view_mut().unwrap(), &stream).unwrap();
    stream.memcpy_htod(&[3.0, 4.0], &mut argument).unwrap();
    drop(argument);
    tensor.synchronize().unwrap();
    assert_eq!(tensor.view().as_slice::<f32>().unwrap(), [3.0, 4.0]);
}

#[test]
fn cudarc_sees_the_work_on_an_allocation_that_it_gets_back() {
    let mock = Mock::new();
    let [own, other] = mock.streams();
    let kernel = SlowAdd::load(own.clone()).unwrap();
    let mut input = own.clone_htod(&[1.0_f32, 2.0]).unwrap();
    let mut output = own.alloc_zeros::<f32>(2).unwrap();

    let mut written = KernelArgMut::new(output.as_dlpack_mut().unwrap(), &own).unwrap();
    kernel
        .launch(&mut written, &KernelArg::new(input.as_dlpack().unwrap(), &own).unwrap(), 1.0, 0)
        .unwrap();
    drop(written);
    other.memset_zeros(&mut input).unwrap();
    assert_eq!(other.clone_dtoh(&output).unwrap(), [2.0, 3.0]);

    let mut written = KernelArgMut::<f32>::new(output.as_dlpack_mut().unwrap(), &own).unwrap();
    own.memset_zeros(&mut written).unwrap();
    std::mem::forget(written);
    assert_eq!(other.clone_dtoh(&output).unwrap(), [0.0, 0.0]);
}
