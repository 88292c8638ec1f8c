//! The device slices: where they come from, what they keep, and what they refuse.

use std::ptr;

use dlpack_devices::{Call, Recorder, stream};
use dlpack_runtime::ffi::{DLPACK_FLAG_BITMASK_READ_ONLY, kDLCUDAManaged};
use dlpack_runtime::{
    AsDlpack, AsDlpackMut, DataType, Device, DeviceBuffer, DeviceSlice, DeviceSliceMut, ErrorKind,
    FromDlpack, IntoDlpack, ManagedTensor, Stream, element::UncheckedBool,
};
use dlpack_test_support::header::{Header, UNMAPPED};
use dlpack_test_support::{assert_refused, never};

use crate::codes::{ADDRESSED, HOST, OPAQUE};

#[derive(AsDlpack, FromDlpack)]
struct Strided<S> {
    #[dlpack(data)]
    values: S,
    #[dlpack(shape)]
    shape: [usize; 1],
    #[dlpack(strides)]
    strides: [isize; 1],
    #[dlpack(offset)]
    offset: usize,
}

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Lasting<S>(#[dlpack(data)] S);

fn every_other(code: i32) -> ManagedTensor {
    Header { shape: vec![3], strides: vec![2], ..Header::vector(code) }.produce()
}

/// A mutable slice for the rest of the process, of a tensor that stays reachable.
fn for_good<T: dlpack_runtime::Element>(tensor: ManagedTensor) -> DeviceSliceMut<'static, T> {
    DeviceSliceMut::from_dlpack(Box::leak(Box::new(tensor)).view_mut().unwrap()).unwrap()
}

#[test]
fn a_slice_keeps_the_place_of_a_view_on_every_device() {
    for code in HOST.into_iter().chain(ADDRESSED).chain(OPAQUE) {
        let mut tensor = Header { byte_offset: 8, ..Header::vector(code) }.produce();
        let place = (tensor.data_ptr(), tensor.byte_offset(), tensor.device());

        let shared = DeviceSlice::<f32>::from_dlpack(tensor.view()).unwrap();
        assert_eq!((shared.as_ptr() as _, shared.byte_offset(), shared.device()), place);
        let view = shared.as_dlpack().unwrap();
        assert_eq!((view.data_ptr(), view.byte_offset(), view.device()), place);

        let mut mutable = DeviceSliceMut::<f32>::from_dlpack(tensor.view_mut().unwrap()).unwrap();
        assert_eq!((mutable.as_mut_ptr().cast(), mutable.len()), (place.0, 6));
        let view = mutable.as_dlpack_mut().unwrap();
        assert_eq!((view.data_ptr(), view.byte_offset(), view.device()), place);
        if !HOST.contains(&code) {
            assert_refused(view.into_slice::<f32>(), ErrorKind::Device, "expected host memory");
        }
    }
}

#[test]
fn a_host_slice_is_a_device_slice() {
    let mut values = [[1_u8, 2], [3, 4]];
    let address = values.as_ptr();
    let mut slice = DeviceSliceMut::from(&mut values[..]);
    assert_eq!((slice.as_ptr(), slice.len(), slice.device()), (address, 2, Device::CPU));
    slice.reborrow().as_dlpack_mut().unwrap().into_slice::<u8>().unwrap()[3] = 9;
    assert_eq!(slice.as_shared().as_dlpack().unwrap().shape(), [2, 2]);
    assert_eq!(values, [[1, 2], [3, 9]]);

    let empty = DeviceSlice::<f32>::from(&[][..]);
    assert!(empty.is_empty() && empty.as_dlpack().unwrap().data_ptr().is_null());
    assert!(Lasting(empty).into_dlpack().unwrap().is_read_only());
}

#[test]
fn a_slice_spans_the_gaps_and_no_layout_leaves_it() {
    let header =
        Header { data: UNMAPPED + 16, shape: vec![3], strides: vec![-2], ..Header::vector(2) };
    let tensor = header.produce();
    let mut column = Strided::<DeviceSlice<f32>>::from_dlpack(tensor.view()).unwrap();
    assert_eq!((column.values.as_ptr().addr(), column.values.len()), (UNMAPPED, 5));
    assert_eq!(column.as_dlpack().unwrap().data_ptr(), tensor.data_ptr());
    column.offset += 1;
    assert_refused(column.as_dlpack(), ErrorKind::Layout, "inside the storage");
}

#[test]
fn gaps_that_the_host_can_reach_are_never_writable() {
    type Column<'a> = Strided<DeviceSliceMut<'a, f32>>;
    for code in HOST.into_iter().chain([kDLCUDAManaged.0]) {
        let mut tensor = every_other(code);
        assert_refused(Column::from_dlpack(tensor.view_mut().unwrap()), ErrorKind::Layout, "gaps");
        let mut buffer = Strided::<DeviceBuffer<f32>>::from_dlpack(tensor).unwrap().values;
        assert_refused(DeviceSliceMut::try_from(&mut buffer), ErrorKind::ReadOnly, "contiguous");
    }
    assert_eq!(Column::from_dlpack(every_other(2).view_mut().unwrap()).unwrap().values.len(), 5);
}

#[test]
fn a_read_only_buffer_lends_no_mutable_slice() {
    let header = Header { flags: DLPACK_FLAG_BITMASK_READ_ONLY, ..Header::vector(2) };
    let mut buffer = DeviceBuffer::<f32>::from_dlpack(header.produce()).unwrap();
    assert_refused(DeviceSliceMut::try_from(&mut buffer), ErrorKind::ReadOnly, "writable");
    assert_eq!(DeviceSlice::from(&buffer).as_ptr().addr(), UNMAPPED);
}

#[test]
fn bools_are_written_only_as_bools() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_])]
    struct Bytes<S>(#[dlpack(data)] S, #[dlpack(dtype)] DataType);

    for code in [1, 2] {
        let mut tensor = Header { dtype: DataType::BOOL.into(), ..Header::vector(code) }.produce();
        let bytes = Bytes::<DeviceSliceMut<u8>>::from_dlpack(tensor.view_mut().unwrap());
        assert_refused(bytes, ErrorKind::DataType, "not as bytes");
        let unchecked = DeviceSliceMut::<UncheckedBool>::from_dlpack(tensor.view_mut().unwrap());
        assert_refused(unchecked, ErrorKind::DataType, "not as bytes");

        let Bytes(bytes, dtype) = Bytes::<DeviceSlice<u8>>::from_dlpack(tensor.view()).unwrap();
        assert_eq!((bytes.len(), dtype), (6, DataType::BOOL));
        // The memory is not mapped, so no `bool` was read.
        assert!(DeviceSliceMut::<bool>::from_dlpack(tensor.view_mut().unwrap()).is_ok());
    }
}

#[test]
fn host_bools_that_a_consumer_spoils_are_repaired() {
    type Way = fn(*mut bool) -> DeviceSliceMut<'static, bool>;
    fn pinned(pointer: *mut bool) -> ManagedTensor {
        let (data, dtype) = (pointer.expose_provenance(), DataType::BOOL.into());
        Header { data, dtype, ..Header::vector(3) }.produce()
    }
    let ways: [Way; 4] = [
        // SAFETY: the test keeps the six `bool`s alive, and leaves them alone while the slice is used.
        |pointer| unsafe { std::slice::from_raw_parts_mut(pointer, 6) }.into(),
        // SAFETY: likewise.
        |pointer| unsafe {
            DeviceSliceMut::from_raw_parts(pointer, 6, Device::CPU, Stream::default())
        },
        |pointer| for_good(pinned(pointer)),
        |pointer| {
            let buffer = DeviceBuffer::from_dlpack(pinned(pointer)).unwrap();
            Box::leak(Box::new(buffer)).try_into().unwrap()
        },
    ];
    for way in ways {
        let mut bytes = [0_u8; 6];
        let tensor = Lasting(way(bytes.as_mut_ptr().cast())).into_dlpack().unwrap();
        // SAFETY: the tensor is writable, and a consumer may store any byte.
        unsafe { tensor.data_ptr().cast::<u8>().write(200) };
        drop(tensor);
        assert_eq!(bytes, [1, 0, 0, 0, 0, 0]);
    }
}

#[test]
fn a_bool_is_checked_when_the_host_reads_it() {
    let bytes = [0_u8, 1, 2, 0, 0, 0];
    let (data, dtype) = (bytes.as_ptr().expose_provenance(), DataType::BOOL.into());
    let tensor = Header { data, dtype, ..Header::vector(1) }.produce();
    let slice = DeviceSlice::<bool>::from_dlpack(tensor.view()).unwrap();
    assert_refused(slice.as_dlpack().unwrap().as_slice::<bool>(), ErrorKind::Value, "0 or 1");
}

#[test]
fn a_borrow_leaves_managed_memory_with_whoever_had_it() {
    let (recorder, mut values) = (Recorder::default(), [1.0_f32, 2.0]);
    let device = Device::new(kDLCUDAManaged, 0);
    // SAFETY: `values` outlives the tensor, and is left alone.
    let buffer =
        unsafe { recorder.buffer(values.as_mut_ptr(), 2, device, Stream::default(), true) };
    let mut tensor = buffer.into_dlpack().unwrap();
    let read = |tensor: &ManagedTensor| {
        let slice = DeviceSlice::<f32>::from_dlpack(tensor.view())?;
        assert_eq!(slice.as_dlpack()?.device(), device);
        slice.as_dlpack()?.as_slice::<f32>().map(<[f32]>::to_vec)
    };
    assert_refused(read(&tensor), ErrorKind::Device, "synchronize");
    tensor.synchronize().unwrap();
    assert_eq!(read(&tensor).unwrap(), [1.0, 2.0]);
}

#[test]
fn an_export_has_the_stream_and_the_hook_of_the_lender() {
    let (recorder, pointer) = (Recorder::default(), ptr::without_provenance_mut::<f32>(UNMAPPED));
    // SAFETY: only the recorder gets the streams.
    let [ready, waiter] = [0x70, 0x80].map(|number| unsafe { stream(number) });
    // SAFETY: the host never reads ROCm memory.
    let buffer = || unsafe { recorder.buffer(pointer, 4, Device::rocm(0), ready, true) };
    let tensors = [
        Lasting(DeviceSlice::from(&*Box::leak(Box::new(buffer())))).into_dlpack().unwrap(),
        Lasting(DeviceSliceMut::try_from(Box::leak(Box::new(buffer()))).unwrap())
            .into_dlpack()
            .unwrap(),
        Lasting(for_good::<f32>(buffer().into_dlpack().unwrap())).into_dlpack().unwrap(),
    ];
    assert_eq!(tensors.each_ref().map(ManagedTensor::is_read_only), [true, false, false]);
    for mut tensor in tensors {
        assert_eq!(tensor.stream(), ready);
        tensor.move_to_stream(waiter).unwrap();
        drop(tensor);
        assert_eq!(recorder.take(), [Call::Wait { ready: 0x70, waiter: 0x80 }]);
    }
}

#[test]
fn nothing_moves_to_the_stream_of_a_raw_slice() {
    let (recorder, pointer) = (Recorder::default(), ptr::without_provenance_mut::<f32>(UNMAPPED));
    let reported = |stream| {
        // SAFETY: the host never reads ROCm memory, and only the recorder gets a stream.
        unsafe { DeviceSlice::from_raw_parts(pointer, 4, Device::rocm(0), stream) }.stream()
    };
    // SAFETY: likewise.
    let [ready, borrowed] = [0x70, 0x80].map(|number| unsafe { stream(number) });
    // SAFETY: likewise.
    let mut other = unsafe { recorder.buffer(pointer, 4, Device::rocm(0), ready, true) };

    assert_eq!(reported(borrowed), borrowed);
    assert_refused(other.move_to_stream(reported(borrowed)), ErrorKind::Stream, "from_raw");
    assert_eq!(recorder.take(), []);
    for lasting in
        [borrowed, reported(Stream::LEGACY_DEFAULT), reported(Stream::PER_THREAD_DEFAULT)]
    {
        other.move_to_stream(lasting).unwrap();
        assert_eq!(other.stream(), lasting);
    }
}

#[test]
fn a_failed_check_returns_the_borrow_to_the_next_variant() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [_], check = never)]
    struct Refusing<'a>(#[dlpack(data)] DeviceSliceMut<'a, f32>);

    #[derive(FromDlpack)]
    enum Either<'a> {
        First(#[allow(dead_code)] Refusing<'a>),
        Second(DeviceSliceMut<'a, f32>),
    }

    for code in [2, OPAQUE[0]] {
        let mut tensor = Header { byte_offset: 8, ..Header::vector(code) }.produce();
        let place = (tensor.data_ptr(), tensor.byte_offset(), 6);
        let Ok(Either::Second(slice)) = Either::from_dlpack(tensor.view_mut().unwrap()) else {
            panic!("expected the second variant");
        };
        assert_eq!((slice.as_ptr() as _, slice.byte_offset(), slice.len()), place);
    }
}
