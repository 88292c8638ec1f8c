//! The hooks that the driver gives to imported CUDA memory.

use cudarc::driver::{CudaContext, result};
use dlpack_runtime::{DeviceBuffer, FromDlpack, IntoDlpack, Stream};

use crate::mock::{Mock, download, foreign, handle, through_c, waits};

/// The control for the other tests.
#[test]
fn the_mock_gives_wrong_values_if_a_wait_is_missing() {
    let mock = Mock::new();
    let [theirs, ours] = mock.streams();
    let forgot_its_stream = through_c(foreign(&theirs, &[1.0_f32, 2.0]));
    assert_eq!(download(&ours, &forgot_its_stream), [0.0, 0.0]);
}

#[test]
fn adopted_memory_moves_to_another_stream_without_blocking() {
    let mock = Mock::new();
    let [theirs, ours] = mock.streams();
    let mut buffer = DeviceBuffer::<f32>::from_dlpack(foreign(&theirs, &[1.0_f32, 2.0])).unwrap();
    mock.log();
    buffer.move_to_stream(handle(&ours)).unwrap();
    let tensor = buffer.into_dlpack().unwrap();
    assert_eq!(download(&ours, &tensor), [1.0, 2.0]);
    assert_eq!(mock.log(), [waits(&ours, &theirs)]);
}

#[test]
fn a_hook_works_on_the_tensors_device_and_keeps_the_current_one() {
    let mock = Mock::new();
    let mut tensor = foreign(&CudaContext::new(1).unwrap().default_stream(), &[1.0_f32]);
    let current = CudaContext::new(0).unwrap();
    tensor.synchronize().unwrap();
    tensor.move_to_stream(Stream::PER_THREAD_DEFAULT).unwrap();
    assert_eq!(mock.log(), ["host waits for 0x0", "host waits for device 1", "0x2 waits for 0x0"]);
    assert_eq!(result::ctx::get_current().unwrap(), Some(current.cu_ctx()));
}

#[test]
fn a_per_thread_default_is_awaited_through_the_legacy_one() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let mut tensor = foreign(&stream.context().per_thread_stream(), &[1.0_f32]);
    let waiter = handle(&stream);
    mock.log();
    std::thread::scope(|scope| scope.spawn(|| tensor.move_to_stream(waiter)).join().unwrap())
        .unwrap();
    assert_eq!(mock.log(), [waits(&stream, &stream.context().default_stream())]);
}
