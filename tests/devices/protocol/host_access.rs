//! Which memory safe code may read on the host.

use dlpack_devices::{Call, Recorder, stream};
use dlpack_runtime::ffi::kDLCUDAManaged;
use dlpack_runtime::{
    Buffer, BufferMut, Device, DeviceBuffer, Error, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, Stream,
};
use dlpack_test_support::header::{Header, UNMAPPED};

use crate::codes::{ADDRESSED, HOST, OPAQUE};

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct Copied(#[dlpack(data, copy)] Vec<f32>);

#[derive(FromDlpack)]
#[dlpack(shape = [_])]
struct CopiedIfNeeded(#[dlpack(data, copy)] Buffer<f32>);

type Route = fn(ManagedTensor) -> Result<Vec<f32>, Error>;

/// Every way from a tensor to elements on the host.
const ROUTES: [Route; 9] = [
    |x| Ok(x.view().as_slice()?.to_vec()),
    |mut x| Ok(x.view_mut()?.into_slice()?.to_vec()),
    |x| Ok(x.view().copy()?.view().as_slice()?.to_vec()),
    |x| Ok(<&[f32]>::from_dlpack(x.view())?.to_vec()),
    |mut x| Ok(<&mut [f32]>::from_dlpack(x.view_mut()?)?.to_vec()),
    |x| Ok(Buffer::from_dlpack(x)?.to_vec()),
    |x| Ok(BufferMut::from_dlpack(x)?.to_vec()),
    |x| Ok(Copied::from_dlpack(x)?.0),
    |x| Ok(CopiedIfNeeded::from_dlpack(x)?.0.to_vec()),
];

#[test]
fn no_route_reads_device_memory() {
    for code in ADDRESSED.into_iter().chain(OPAQUE) {
        for route in ROUTES {
            let imported = Header::vector(code).produce();
            let buffer = DeviceBuffer::<f32>::from_dlpack(Header::vector(code).produce()).unwrap();
            for tensor in [imported, buffer.into_dlpack().unwrap()] {
                let device = tensor.device().to_string();
                let error = route(tensor).unwrap_err();
                assert!(
                    error.kind() == ErrorKind::Device && error.to_string().contains(&device),
                    "{error}"
                );
            }
        }
    }
}

#[test]
fn every_route_reads_pinned_memory() {
    let mut values = [1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0];
    let data = values.as_mut_ptr().expose_provenance();
    for code in HOST {
        for route in ROUTES {
            assert_eq!(route(Header { data, ..Header::vector(code) }.produce()).unwrap(), values);
        }
    }
}

#[test]
fn a_host_type_keeps_the_pinned_device_only_in_a_device_field() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Pinned(#[dlpack(data)] Buffer<f32>, #[dlpack(device)] Device);

    let mut values = [0.0_f32; 6];
    let header = Header { data: values.as_mut_ptr().expose_provenance(), ..Header::vector(3) };
    let kept = Pinned::from_dlpack(header.produce()).unwrap().into_dlpack().unwrap();
    let plain = Buffer::<f32>::from_dlpack(header.produce()).unwrap().into_dlpack().unwrap();
    assert_eq!((kept.device().kind().0, plain.device()), (3, Device::CPU));
    assert_eq!([kept.data_ptr().addr(), plain.data_ptr().addr()], [header.data; 2]);
}

fn managed(recorder: &Recorder, values: &mut [f32; 2], has_hooks: bool) -> ManagedTensor {
    // SAFETY: only the recorder gets the stream.
    let ready = unsafe { stream(0x70) };
    let device = Device::new(kDLCUDAManaged, 0);
    // SAFETY: each test keeps `values` alive, and leaves it alone, while the tensor lives.
    let buffer = unsafe { recorder.buffer(values.as_mut_ptr(), 2, device, ready, has_hooks) };
    buffer.into_dlpack().unwrap()
}

#[test]
fn managed_memory_is_host_memory_once_it_is_synchronised() {
    let (recorder, mut values) = (Recorder::default(), [1.0, 2.0]);
    for route in ROUTES {
        let error = route(managed(&recorder, &mut values, true)).unwrap_err();
        assert!(error.to_string().contains("synchronize"), "{error}");
        assert_eq!(recorder.take(), [Call::Drop]);

        let mut tensor = managed(&recorder, &mut values, true);
        tensor.synchronize().unwrap();
        tensor.synchronize().unwrap();
        assert_eq!(route(tensor).unwrap(), [1.0, 2.0]);
        assert_eq!(recorder.take(), [Call::Synchronize(0x70), Call::Drop]);
    }
}

#[test]
fn managed_memory_with_no_hook_stays_off_the_host() {
    let mut values = [1.0, 2.0];
    let mut tensor = managed(&Recorder::default(), &mut values, false);
    assert_eq!(tensor.synchronize().unwrap_err().kind(), ErrorKind::Stream);
    assert_eq!(tensor.view().as_slice::<f32>().unwrap_err().kind(), ErrorKind::Device);
}

#[test]
fn managed_memory_that_goes_back_to_the_device_needs_another_wait() {
    let ways_back: [fn(ManagedTensor) -> ManagedTensor; 2] = [
        |x| DeviceBuffer::<f32>::from_dlpack(x).unwrap().into_dlpack().unwrap(),
        |mut x| x.move_to_stream(Stream::LEGACY_DEFAULT).map(|()| x).unwrap(),
    ];
    let mut values = [1.0, 2.0];
    for back in ways_back {
        let mut tensor = managed(&Recorder::default(), &mut values, true);
        tensor.synchronize().unwrap();
        assert_eq!(back(tensor).view().as_slice::<f32>().unwrap_err().kind(), ErrorKind::Device);
    }
}

#[test]
fn synchronising_does_not_open_device_memory() {
    let pointer = std::ptr::without_provenance_mut::<f32>(UNMAPPED);
    let (recorder, ready) = (Recorder::default(), Stream::LEGACY_DEFAULT);
    for route in ROUTES {
        // SAFETY: the host never reads CUDA memory.
        let buffer = unsafe { recorder.buffer(pointer, 4, Device::cuda(0), ready, true) };
        let mut tensor = buffer.into_dlpack().unwrap();
        tensor.synchronize().unwrap();
        assert_eq!(route(tensor).unwrap_err().kind(), ErrorKind::Device);
    }
}
