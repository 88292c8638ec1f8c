//! cudarc's allocations as exports.

use std::sync::Arc;

use cudarc::driver::{CudaContext, CudaSlice, CudaStream, DevicePtr, result};
use dlpack_devices::SlowAdd;
use dlpack_runtime::cudarc::{KernelArg, KernelArgMut};
use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, Device, DeviceBuffer, ErrorKind, FromDlpack, IntoDlpack,
    ManagedTensor, Stream,
};
use dlpack_test_support::chains::{LINKS, on_a_small_stack};

use crate::mock::{Mock, download, foreign, handle, waits};

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 2], device = "cuda")]
struct Pairs(#[dlpack(data)] CudaSlice<f32>);

/// Each way to export an allocation.
const EXPORTS: [fn(CudaSlice<f32>) -> ManagedTensor; 3] = [
    |slice| slice.into_dlpack().unwrap(),
    |slice| Pairs(slice).into_dlpack().unwrap(),
    |slice| DeviceBuffer::try_from(slice).unwrap().into_dlpack().unwrap(),
];

fn address(slice: &CudaSlice<f32>) -> usize {
    slice.device_ptr(slice.stream()).0 as usize
}

#[test]
fn an_allocation_is_shared_on_its_own_device_and_stream() {
    let mock = Mock::new();
    let stream = CudaContext::new(1).unwrap().new_stream().unwrap();
    for export in EXPORTS {
        let slice = stream.clone_htod(&[1.0, 2.0, 3.0, 4.0]).unwrap();
        let address = address(&slice);
        let tensor = export(slice);
        assert_eq!((tensor.data_ptr().addr(), tensor.is_read_only()), (address, false));
        assert_eq!((tensor.device(), tensor.stream()), (Device::cuda(1), handle(&stream)));
        assert_eq!(download(&stream, &tensor), [1.0, 2.0, 3.0, 4.0]);

        assert!(!mock.log().contains(&"free".into()));
        drop(tensor);
        assert_eq!(mock.log().iter().filter(|&line| line == "free").count(), 1);

        let empty = export(stream.null().unwrap());
        assert_eq!((empty.shape()[0], empty.data_ptr().addr()), (0, 0));
        assert!(download(&stream, &empty).is_empty());
        drop(empty);
        mock.log();
    }
}

#[test]
fn a_slice_of_an_allocation_is_a_view() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let mut slice = stream.clone_htod(&[1.0_f32, 2.0, 3.0, 4.0]).unwrap();
    let start = address(&slice);

    let mut middle = slice.slice_mut(1..3);
    let mut argument = KernelArgMut::<f32>::new(middle.as_dlpack_mut().unwrap(), &stream).unwrap();
    stream.memset_zeros(&mut argument).unwrap();
    drop(argument);
    assert_eq!(stream.clone_dtoh(&slice).unwrap(), [1.0, 0.0, 0.0, 4.0]);

    let tail = slice.slice(2..);
    let view = tail.as_dlpack().unwrap();
    assert_eq!((view.data_ptr().addr(), view.shape()), (start + 8, &[2][..]));
}

#[test]
fn an_export_waits_for_what_cudarc_queued_on_other_streams() {
    let mock = Mock::new();
    let [own, other] = mock.streams();
    for export in EXPORTS {
        let mut slice = own.alloc_zeros(2).unwrap();
        other.memcpy_htod(&[5.0, 6.0], &mut slice).unwrap();
        assert_eq!(download(&own, &export(slice)), [5.0, 6.0]);
    }
}

/// A consumer queues a read on its stream, and calls the deleter at once, as frameworks do.
fn read_and_release(mut tensor: ManagedTensor, consumer: &Arc<CudaStream>) -> CudaSlice<f32> {
    let mut output = consumer.alloc_zeros(2).unwrap();
    tensor.move_to_stream(handle(consumer)).unwrap();
    let input = KernelArg::new(tensor.view(), consumer).unwrap();
    SlowAdd::load(consumer.clone()).unwrap().launch(&mut output, &input, 1.0, 0).unwrap();
    output
}

#[test]
fn memory_is_freed_only_after_the_work_of_a_consumer() {
    let mock = Mock::new();
    let [own, other] = mock.streams();
    let default = own.context().default_stream();
    for export in EXPORTS {
        for (consumer, blocks) in [(&own, false), (&default, false), (&other, true)] {
            let tensor = export(own.clone_htod(&[1.0, 2.0]).unwrap());
            mock.log();
            let output = read_and_release(tensor, consumer);
            assert_eq!(mock.log().iter().any(|line| line.starts_with("host waits")), blocks);

            own.synchronize().unwrap();
            assert_eq!(consumer.clone_dtoh(&output).unwrap(), [2.0, 3.0]);
        }
    }
}

#[test]
fn memory_is_not_freed_if_the_wait_for_its_consumer_fails() {
    let mock = Mock::new();
    let [own, other] = mock.streams();
    for export in EXPORTS {
        for consumer in [&own.context().default_stream(), &other] {
            let mut tensor = export(own.clone_htod(&[1.0, 2.0]).unwrap());
            tensor.move_to_stream(handle(consumer)).unwrap();
            mock.log();
            mock.capturing(|| drop(tensor));
            assert!(!mock.log().contains(&"free".into()));
        }
    }
    drop((own, other));
    mock.forgive_leaks();
}

#[test]
fn a_deleter_frees_on_any_thread_and_leaves_its_context_alone() {
    let mock = Mock::new();
    let stream = CudaContext::new(1).unwrap().default_stream();
    let link = |tensor: ManagedTensor, _| tensor.into_builder().read_only().build().unwrap();
    for export in EXPORTS {
        // The drops of a long chain wait in a queue.
        for links in 0..40 {
            let tensor = (0..links).fold(export(stream.alloc_zeros(2).unwrap()), link);
            let release = move || {
                drop(tensor);
                result::ctx::get_current().unwrap().is_none()
            };
            assert!(std::thread::spawn(release).join().unwrap(), "after {links} links");
            assert_eq!(mock.log(), ["free"]);
        }
    }
}

#[test]
fn a_chain_of_allocations_drops_on_a_small_stack() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Step(#[dlpack(data)] Arc<CudaSlice<f32>>, Option<ManagedTensor>);

    let mock = Mock::new();
    let [stream, _] = mock.streams();
    let slice = Arc::new(stream.alloc_zeros(2).unwrap());
    let chain = (0..LINKS).fold(None, |last, _| {
        let step = Step(slice.clone(), last);
        assert_eq!(step.1.is_some(), Arc::strong_count(&slice) > 2);
        Some(step.into_dlpack().unwrap())
    });
    on_a_small_stack(|| drop(chain));
    assert_eq!(Arc::strong_count(&slice), 1);
}

#[test]
fn an_allocation_that_outlives_its_export_follows_the_consumer_on_its_own_stream() {
    #[derive(IntoDlpack)]
    #[dlpack(shape = [_])]
    struct Shared(#[dlpack(data)] Arc<CudaSlice<f32>>);

    let mock = Mock::new();
    let [own, other] = mock.streams();
    for consumer in [&own, &own.context().default_stream(), &other] {
        for writer in [&own, &other] {
            let shared = Arc::new(own.clone_htod(&[1.0, 2.0]).unwrap());
            let output = read_and_release(Shared(shared.clone()).into_dlpack().unwrap(), consumer);
            let mut slice = Arc::into_inner(shared).unwrap();
            writer.join(&own).unwrap();
            writer.memcpy_htod(&[9.0, 9.0], &mut slice).unwrap();
            writer.synchronize().unwrap();
            assert_eq!(consumer.clone_dtoh(&output).unwrap(), [2.0, 3.0]);
        }
    }
}

#[test]
fn a_stream_that_ends_with_its_allocation_is_never_used_again() {
    let mock = Mock::new();
    let [first, second] = mock.streams();
    let gone = second.alloc_zeros::<f32>(2).unwrap().into_dlpack().unwrap().stream();
    drop(second);

    let mut tensor = foreign(&first, &[1.0_f32]);
    let error = tensor.move_to_stream(gone).unwrap_err();
    assert!(error.to_string().contains("a stream that outlives the tensor"), "{error}");
}

#[test]
fn the_per_thread_default_is_reported_as_the_legacy_one() {
    let _mock = Mock::new();
    let stream = CudaContext::new(0).unwrap().per_thread_stream();
    let tensor = stream.alloc_zeros::<f32>(2).unwrap().into_dlpack().unwrap();
    assert_eq!(tensor.stream(), Stream::LEGACY_DEFAULT);
}

#[test]
fn another_context_is_refused_and_handed_back() {
    let _mock = Mock::new();
    // SAFETY: the mock takes this handle as a context of device 0.
    let context =
        unsafe { CudaContext::from_raw_context(0, 0, std::ptr::without_provenance_mut(1)) };
    let stream = context.unwrap().default_stream();
    let (error, slice) =
        stream.clone_htod(&[7.0_f32]).unwrap().into_dlpack().unwrap_err().into_parts();
    assert!(error.kind() == ErrorKind::Device && error.to_string().contains("primary"), "{error}");
    let slice = DeviceBuffer::try_from(slice).unwrap_err().into_inner();
    assert_eq!(stream.clone_dtoh(&slice).unwrap(), [7.0]);
}

#[test]
fn managed_memory_reaches_the_host_after_its_work() {
    let mock = Mock::new();
    let [stream, _] = mock.streams();
    // SAFETY: the next line initialises it.
    let mut unified = unsafe { stream.context().alloc_unified::<f32>(2, true) }.unwrap();
    stream.memcpy_htod(&[1.0, 2.0], &mut unified).unwrap();
    mock.log();

    let mut tensor = DeviceBuffer::try_from(unified).unwrap().into_dlpack().unwrap();
    assert_eq!(tensor.device().to_string(), "cuda_managed:0");
    assert_eq!(mock.log(), [waits(&stream.context().default_stream(), &stream)]);
    tensor.synchronize().unwrap();
    assert_eq!(*Buffer::<f32>::from_dlpack(tensor).unwrap(), [1.0, 2.0]);

    // SAFETY: nothing reads it.
    let private = unsafe { stream.context().alloc_unified::<f32>(2, false) }.unwrap();
    let error = DeviceBuffer::try_from(private).unwrap_err().into_error();
    assert!(error.to_string().contains("CU_MEM_ATTACH_GLOBAL"), "{error}");
}
