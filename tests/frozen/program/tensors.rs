//! `ManagedTensor`, the views, the export's builder and device memory.

use std::ffi::c_void;
use std::fmt::Debug;
use std::ptr::without_provenance_mut;
use std::sync::mpsc::{Sender, channel};

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, DataType, Device, DeviceBuffer, DeviceOwner, Error, ErrorKind,
    ExportBuilder, FromDlpack, IntoDlpack, ManagedTensor, Rejected, Source, Stream, TensorView,
    TensorViewMut, ffi,
};

use crate::support::{Outcome, ramp, refusal, values};

implements!(ManagedTensor, TensorView<'_>, TensorViewMut<'_>, DeviceBuffer<f32>, ExportBuilder<Vec<u8>>:
    Debug + Send + Sync + Unpin);
implements!(TensorView<'_>: Clone + Source<Error = Error>);
implements!(ExportBuilder<Vec<u8>>: std::panic::UnwindSafe + std::panic::RefUnwindSafe);
implements!(TensorViewMut<'_>: Source<Error = Error>);
implements!(ManagedTensor: Source<Error = Rejected<ManagedTensor>>);
implements!(ManagedTensor, DeviceBuffer<f32>: IntoDlpack + AsDlpack + AsDlpackMut + FromDlpack);

#[test]
fn a_tensor_and_its_views_describe_themselves() -> Outcome {
    let elements = vec![0_i16; 8];
    let address: *mut c_void = elements[1..].as_ptr().cast_mut().cast();
    let builder: ExportBuilder<Vec<i16>> = elements.into_builder();
    let mut tensor = builder.shape([2, 3]).strides([4, 1]).offset(1).build()?;
    macro_rules! check {
        ($tensor:expr, $read_only:expr) => {{
            let tensor = $tensor;
            let axes: [&[i64]; 2] = [tensor.shape(), tensor.strides()];
            assert_eq!(axes, [[2, 3], [4, 1]]);
            assert_eq!((tensor.dtype(), tensor.device()), (DataType::I16, Device::CPU));
            assert_eq!(tensor.stream(), Stream::LEGACY_DEFAULT);
            assert_eq!((tensor.is_read_only(), tensor.is_contiguous()), ($read_only, false));
            assert_eq!((tensor.data_ptr(), tensor.byte_offset()), (address, 0_u64));
        }};
    }
    check!(&tensor, false);
    check!(tensor.view(), true);
    check!(tensor.view_mut()?, false);
    Ok(())
}

#[test]
fn views_read_write_and_copy() -> Outcome {
    let (mut tensor, other) = (ramp::<u8>(&[2, 2]), ramp::<u8>(&[4]));
    let mut view: TensorViewMut<'_> = tensor.view_mut()?;
    view.view_mut().into_slice::<u8>()?[0] = 9;
    assert_eq!(view.with_raw(|header: &mut ffi::DLTensor| header.ndim), 2);
    assert!(view.overlaps(&view.view()) && !view.overlaps(&other.view()));

    let view: TensorView<'_> = tensor.view();
    assert_eq!(view.with_raw(|header: &ffi::DLTensor| header.dtype.bits), 8);
    assert!(view.overlaps(&view.clone()) && !view.overlaps(&view.copy()?.view()));
    assert_eq!(refusal(view.as_slice::<i8>()), ErrorKind::DataType);
    assert_eq!(<&[u8]>::from_dlpack(other.view())?, [0, 1, 2, 3]);
    assert_eq!(values::<u8>(&ManagedTensor::from_dlpack(tensor.into_dlpack()?)?), [9, 1, 2, 3]);
    Ok(())
}

#[test]
fn the_builder_takes_any_integers() -> Outcome {
    let start = || vec![0_u8, 1, 2, 3].into_builder();
    let (sizes, two) = (vec![2_u64], std::num::NonZeroU8::new(2).unwrap());
    let builders = [
        start().shape([two]).offset(two),
        start().shape(&sizes).strides(&[1_i8][..]).offset(2_i128),
        start().shape(Box::<[isize]>::from([2])).strides(vec![1_u16]).offset(2_usize),
    ];
    for builder in builders {
        let tensor = builder.read_only().build()?;
        assert_eq!((values::<u8>(&tensor), tensor.is_read_only()), (vec![2, 3], true));
    }
    let rejected: Rejected<Vec<u8>> = start().shape([5]).build().unwrap_err();
    assert_eq!(rejected.into_inner(), [0, 1, 2, 3]);
    Ok(())
}

struct Hooks(Sender<[usize; 2]>);

impl DeviceOwner for Hooks {
    fn make_wait(&self, ready: Stream, waiter: Stream) -> Result<(), Error> {
        self.0.send([ready, waiter].map(|stream| stream.as_raw().addr())).unwrap();
        Ok(())
    }

    fn synchronize(&self, ready: Stream) -> Result<(), Error> {
        self.make_wait(ready, ready)
    }
}

fn on_cuda(stream: Stream, owner: impl DeviceOwner) -> DeviceBuffer<f32> {
    let pointer = without_provenance_mut(0x1000);
    // SAFETY: no device exists to use the address, and the host never reads device memory.
    unsafe { DeviceBuffer::from_raw_parts(pointer, 6, Device::cuda(1), stream, owner) }
}

#[test]
fn device_memory_keeps_its_stream_and_its_hook() -> Outcome {
    #[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
    #[dlpack(shape = [_], device = "cuda")]
    struct OnGpu(#[dlpack(data)] DeviceBuffer<f32>, #[dlpack(device)] Device);

    let (sender, waits) = channel();
    // SAFETY: only the hook sees the handle.
    let stream = unsafe { Stream::from_raw(without_provenance_mut(0x70)) };
    let mut buffer = on_cuda(stream, Hooks(sender));
    assert_eq!((buffer.len(), buffer.is_empty(), buffer.is_read_only()), (6_usize, false, false));
    assert_eq!((buffer.device(), buffer.stream()), (Device::cuda(1), stream));
    assert_eq!((buffer.data_ptr().addr(), buffer.byte_offset()), (0x1000, 0_u64));
    buffer.move_to_stream(Stream::LEGACY_DEFAULT)?;

    let mut gpu = OnGpu::from_dlpack(buffer.into_dlpack()?)?;
    assert_eq!((gpu.1, gpu.as_dlpack_mut()?.data_ptr().addr()), (Device::cuda(1), 0x1000));
    let mut tensor = gpu.into_dlpack()?;
    tensor.move_to_stream(stream)?;
    assert_eq!(Vec::from_iter(waits.try_iter()), [[0x70, 0], [0, 0x70]]);
    // SAFETY: no work is queued anywhere.
    unsafe { tensor.set_stream(Stream::LEGACY_DEFAULT) };
    assert_eq!(tensor.stream(), Stream::LEGACY_DEFAULT);
    assert_eq!(refusal(Buffer::<f32>::from_dlpack(tensor)), ErrorKind::Device);
    assert_eq!(refusal(OnGpu::from_dlpack(ramp::<f32>(&[1]))), ErrorKind::Device);
    Ok(())
}

#[test]
fn an_owner_needs_no_hook() {
    struct Plain;
    impl DeviceOwner for Plain {}

    let (legacy, other) = (Stream::LEGACY_DEFAULT, Stream::PER_THREAD_DEFAULT);
    assert_eq!(refusal(on_cuda(legacy, Plain).move_to_stream(other)), ErrorKind::Stream);
    let owner: &dyn DeviceOwner = &();
    assert_eq!(refusal(owner.make_wait(legacy, other)), ErrorKind::Stream);
    assert!(owner.synchronize(legacy).is_err());
}

#[test]
fn managed_memory_is_read_after_its_hook() -> Outcome {
    let (sender, waits) = channel();
    let (device, stream) = (Device::new(ffi::kDLCUDAManaged, 0), Stream::LEGACY_DEFAULT);
    let mut elements = [4_u8, 5];
    // SAFETY: the elements outlive the buffer, and nothing else uses them.
    let buffer = unsafe {
        DeviceBuffer::from_raw_parts(elements.as_mut_ptr(), 2, device, stream, Hooks(sender))
    };
    let mut tensor = buffer.into_dlpack()?;
    assert!(tensor.view().as_slice::<u8>().is_err());
    tensor.synchronize()?;
    assert_eq!((tensor.view().as_slice::<u8>()?, waits.try_iter().count()), (&[4, 5][..], 1));
    Ok(())
}

#[test]
fn every_kind_of_device_has_a_name_in_the_attribute() -> Outcome {
    macro_rules! kinds {
        ($($name:tt)*) => {$({
            #[derive(FromDlpack)]
            #[dlpack(shape = [_], device = $name)]
            struct Only(#[dlpack(data)] DeviceBuffer<u8>);

            let length = Only::from_dlpack(ramp::<u8>(&[2])).ok().map(|only| only.0.len());
            assert_eq!(length, ($name.parse::<Device>()? == Device::CPU).then_some(2));
        })*};
    }
    kinds!("cpu" "cuda" "cuda_host" "opencl" "vulkan" "metal" "vpi" "rocm" "rocm_host" "ext_dev");
    kinds!("cuda_managed" "oneapi" "webgpu" "hexagon" "maia" "trn" "tpu" "tpu_host" "ascend");
    Ok(())
}
