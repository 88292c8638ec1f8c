//! Device slices of memory that the driver knows.

use cudarc::driver::{CudaSlice, DevicePtrMut};
use dlpack_runtime::cudarc::{KernelArg, KernelArgMut};
use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Device, DeviceBuffer, DeviceSlice, DeviceSliceMut, ErrorKind,
    FromDlpack, IntoDlpack,
};
use dlpack_test_support::assert_refused;

use crate::mock::{Mock, download, foreign, handle, waits};

#[test]
fn a_kernel_waits_for_the_stream_of_a_slice() {
    let mock = Mock::new();
    let [theirs, ours] = mock.streams();
    let tensor = foreign(&theirs, &[1.0_f32, 2.0]);
    let slice = DeviceSlice::<f32>::from_dlpack(tensor.view()).unwrap();
    mock.log();
    let argument = KernelArg::<f32>::new(slice.as_dlpack().unwrap(), &ours).unwrap();
    assert_eq!(mock.log(), [waits(&ours, &theirs)]);
    assert_eq!(ours.clone_dtoh(&argument).unwrap(), [1.0, 2.0]);
}

#[test]
fn work_on_a_slice_of_a_cudarc_allocation_ends_with_its_argument() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let mut allocation = stream.clone_htod(&[1.0_f32, 2.0]).unwrap();
    let view = allocation.as_dlpack_mut().unwrap();
    let mut slice = DeviceSliceMut::<f32>::from_dlpack(view).unwrap();
    mock.log();
    drop(KernelArgMut::<f32>::new(slice.as_dlpack_mut().unwrap(), &stream).unwrap());
    assert_eq!(mock.log(), [format!("host waits for {:#x}", stream.cu_stream().addr())]);
}

#[test]
fn an_export_of_a_raw_slice_is_freed_after_its_consumers_work() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Raw(#[dlpack(data)] DeviceSliceMut<'static, f32>, #[allow(dead_code)] CudaSlice<f32>);

    let mock = Mock::new();
    let [home, theirs] = mock.streams();
    let mut allocation = home.clone_htod(&[1.0_f32, 2.0]).unwrap();
    let pointer = allocation.device_ptr_mut(&home).0 as *mut f32;
    // SAFETY: `Raw` keeps the allocation and its stream alive, and nothing else uses it.
    let slice =
        unsafe { DeviceSliceMut::from_raw_parts(pointer, 2, Device::cuda(0), handle(&home)) };
    let mut tensor = Raw(slice, allocation).into_dlpack().unwrap();
    tensor.move_to_stream(handle(&theirs)).unwrap();
    assert_eq!(download(&theirs, &tensor), [1.0, 2.0]);

    mock.log();
    drop(tensor);
    let log = mock.log();
    let at = |line: &str| log.iter().position(|other| other == line).expect(line);
    assert!(at("host waits for device 0") < at("free"), "{log:?}");
}

#[test]
fn a_slice_of_managed_memory_that_the_host_reads_starts_no_kernel() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    // SAFETY: the memory is never read.
    let managed = unsafe { stream.context().alloc_unified::<f32>(2, true) }.unwrap();
    let mut tensor = DeviceBuffer::try_from(managed).unwrap().into_dlpack().unwrap();
    for on_host in [false, true] {
        let mut slice = DeviceSliceMut::<f32>::from_dlpack(tensor.view_mut().unwrap()).unwrap();
        let argument = KernelArgMut::<f32>::new(slice.as_dlpack_mut().unwrap(), &stream).map(drop);
        match on_host {
            true => assert_refused(argument, ErrorKind::Device, "the host is not using"),
            false => argument.unwrap(),
        }
        tensor.synchronize().unwrap();
    }
}
