//! Managed memory, which has the id 0 whichever device works on it.

use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaStream};
use dlpack_runtime::cudarc::KernelArgMut;
use dlpack_runtime::{Buffer, DeviceBuffer, FromDlpack, IntoDlpack, ManagedTensor};

use crate::mock::{Mock, download, handle, through_c};

fn stream_of(device: usize) -> Arc<CudaStream> {
    CudaContext::new(device).unwrap().new_stream().unwrap()
}

/// The upload is still queued on `stream` when the allocation is taken over.
fn managed(stream: &Arc<CudaStream>, values: &[f32]) -> ManagedTensor {
    // SAFETY: the next line initialises it.
    let mut unified = unsafe { stream.context().alloc_unified(values.len(), true) }.unwrap();
    stream.memcpy_htod(values, &mut unified).unwrap();
    DeviceBuffer::try_from(unified).unwrap().into_dlpack().unwrap()
}

fn write(stream: &Arc<CudaStream>, tensor: &mut ManagedTensor, values: &[f32]) {
    let mut argument = KernelArgMut::<f32>::new(tensor.view_mut().unwrap(), stream).unwrap();
    stream.memcpy_htod(values, &mut argument).unwrap();
}

#[test]
fn it_has_the_id_0_and_serves_every_device() {
    let _mock = Mock::new();
    let streams = [stream_of(0), stream_of(1)];
    for home in &streams {
        for (writer, reader) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let mut tensor = managed(home, &[1.0, 2.0]);
            assert_eq!(tensor.device().to_string(), "cuda_managed:0");
            assert_eq!(download(&streams[reader], &tensor), [1.0, 2.0]);
            write(&streams[writer], &mut tensor, &[3.0, 4.0]);
            assert_eq!(download(&streams[reader], &tensor), [3.0, 4.0]);
        }
    }
}

#[test]
fn a_stream_waits_for_the_first_device_though_another_allocated() {
    let _mock = Mock::new();
    let (first, second) = (CudaContext::new(0).unwrap().default_stream(), stream_of(1));
    let mut tensor = managed(&second, &[1.0]);
    write(&first, &mut tensor, &[2.0]);
    tensor.move_to_stream(handle(&second)).unwrap();
    second.synchronize().unwrap();
    // SAFETY: managed memory can be read on the host, and the mock works only when it is waited for.
    assert_eq!(unsafe { tensor.data_ptr().cast::<f32>().read() }, 2.0);
}

#[test]
fn the_host_waits_for_the_devices_in_use_and_starts_no_other() {
    let mock = Mock::new();
    let second = CudaContext::new(1).unwrap().default_stream();
    let mut tensor = through_c(managed(&second, &[1.0]));
    let address = tensor.data_ptr().addr() as u64;
    // SAFETY: this is the tensor's one element. It stands for its producer's work.
    unsafe { cudarc::driver::result::memcpy_htod_async(address, &[2.0_f32], second.cu_stream()) }
        .unwrap();
    mock.log();

    // Another test may have left the first device started.
    let mut started = 0;
    // SAFETY: the mock has this device, and both places are writable.
    unsafe { cudarc::driver::sys::cuDevicePrimaryCtxGetState(0, &mut 0, &mut started) };
    tensor.synchronize().unwrap();
    assert_eq!(mock.log().contains(&"host waits for device 0".into()), started != 0);
    assert_eq!(*Buffer::<f32>::from_dlpack(tensor).unwrap(), [2.0]);
}
