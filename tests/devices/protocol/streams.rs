//! A tensor's stream and hook, as they follow its memory in Rust.

use std::ptr;

use dlpack_devices::{Call, Recorder};
use dlpack_runtime::{
    AsDlpack, Device, DeviceBuffer, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor, Stream,
};
use dlpack_test_support::header::{Header, UNMAPPED};

use crate::Field;

const GPUS: [Device; 2] = [Device::cuda(0), Device::rocm(0)];

fn stream(number: usize) -> Stream {
    // SAFETY: these tests give made-up streams only to a recorder, or to memory with no hook.
    unsafe { dlpack_devices::stream(number) }
}

fn buffer(recorder: &Recorder, device: Device, has_hooks: bool) -> DeviceBuffer<f32> {
    let pointer = ptr::without_provenance_mut(UNMAPPED);
    // SAFETY: the host never reads a GPU's memory.
    unsafe { recorder.buffer(pointer, 6, device, stream(0x70), has_hooks) }
}

#[test]
fn null_and_one_are_the_legacy_default() {
    assert_eq!([stream(0), stream(1), Stream::default()], [Stream::LEGACY_DEFAULT; 3]);
    assert_eq!(stream(2), Stream::PER_THREAD_DEFAULT);
    assert_eq!([0, 1, 2, 3].map(|number| stream(number).as_raw().addr()), [0, 0, 2, 3]);
}

#[test]
fn stream_and_hook_follow_the_memory() {
    for device in GPUS {
        let recorder = Recorder::default();
        let tensor = buffer(&recorder, device, true).into_builder().shape([2, 3]).build().unwrap();
        assert_eq!(tensor.stream(), stream(0x70));

        let mut field = Field::from_dlpack(tensor).unwrap();
        assert_eq!([field.values.stream(), field.as_dlpack().unwrap().stream()], [stream(0x70); 2]);
        field.values.move_to_stream(stream(0x80)).unwrap();

        let mut tensor = field.into_builder().read_only().build().unwrap();
        assert_eq!(tensor.stream(), stream(0x80));
        tensor.move_to_stream(stream(0x80)).unwrap();
        tensor.move_to_stream(Stream::LEGACY_DEFAULT).unwrap();
        assert_eq!(Field::from_dlpack(tensor).unwrap().values.stream(), Stream::LEGACY_DEFAULT);

        let waits = [(0x70, 0x80), (0x80, 0)].map(|(ready, waiter)| Call::Wait { ready, waiter });
        assert_eq!(recorder.take(), [waits[0], waits[1], Call::Drop]);
    }
}

#[test]
fn they_survive_a_rejected_import() {
    #[derive(Debug, FromDlpack)]
    #[dlpack(shape = [_], check = never)]
    struct Picky(#[dlpack(data)] DeviceBuffer<f32>);

    fn never(_: &Picky) -> Result<(), &'static str> {
        Err("no")
    }

    let recorder = Recorder::default();
    let tensor = buffer(&recorder, Device::cuda(0), true).into_dlpack().unwrap();
    let mut tensor = Picky::from_dlpack(tensor).unwrap_err().into_inner();
    tensor.move_to_stream(stream(0x80)).unwrap();
    assert_eq!(recorder.take(), [Call::Wait { ready: 0x70, waiter: 0x80 }]);
}

#[test]
fn a_missing_or_failing_hook_leaves_the_stream_as_it_was() {
    let cases = [(false, 0x80, "make_wait"), (true, Recorder::BROKEN_STREAM, "is broken")];
    for device in GPUS {
        for (has_hooks, waiter, cause) in cases {
            let mut buffer = buffer(&Recorder::default(), device, has_hooks);
            buffer.move_to_stream(stream(0x70)).unwrap();
            let error = buffer.move_to_stream(stream(waiter)).unwrap_err();
            assert!(
                error.kind() == ErrorKind::Stream && error.to_string().contains(cause),
                "{error}"
            );
            assert_eq!(buffer.stream(), stream(0x70));
        }
    }
}

#[test]
fn a_raw_tensor_is_on_the_legacy_default_until_the_caller_says_otherwise() {
    let recorder = Recorder::default();
    let pointer = buffer(&recorder, Device::rocm(0), true).into_dlpack().unwrap().into_raw();
    // SAFETY: `into_raw` gave up this tensor.
    let mut tensor = unsafe { ManagedTensor::from_raw(pointer) }.unwrap();
    assert_eq!(tensor.stream(), Stream::LEGACY_DEFAULT);

    // SAFETY: no work writes to the memory.
    unsafe { tensor.set_stream(stream(0x70)) };
    let mut adopted = DeviceBuffer::<f32>::from_dlpack(tensor).unwrap();
    assert_eq!(adopted.stream(), stream(0x70));
    // A C header carries no hook.
    assert_eq!(adopted.move_to_stream(stream(0x80)).unwrap_err().kind(), ErrorKind::Stream);
}

#[test]
fn host_memory_and_empty_tensors_need_no_hook() {
    for code in crate::codes::HOST {
        let mut tensor = Header::vector(code).produce();
        tensor.move_to_stream(stream(0x80)).unwrap();
        tensor.synchronize().unwrap();
        assert_eq!(tensor.stream(), Stream::LEGACY_DEFAULT);
    }
    let mut empty = Header { shape: vec![0], ..Header::vector(10) }.produce();
    empty.move_to_stream(stream(0x80)).unwrap();
    assert_eq!(empty.stream(), stream(0x80));
}

/// No machine has this device, so the result is the same where a driver is installed.
#[test]
fn a_missing_driver_or_device_is_an_error() {
    for code in [2, 13] {
        let mut tensor = Header { device: (code, 9999), ..Header::vector(code) }.produce();
        for outcome in [tensor.move_to_stream(Stream::PER_THREAD_DEFAULT), tensor.synchronize()] {
            let error = outcome.unwrap_err();
            assert!(
                error.kind() == ErrorKind::Stream && error.to_string().contains("CUDA driver"),
                "{error}"
            );
        }
        assert_eq!(tensor.view().as_slice::<f32>().unwrap_err().kind(), ErrorKind::Device);
    }
}
