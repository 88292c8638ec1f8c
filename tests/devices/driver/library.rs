//! A library's tensor that holds a pointer and knows only at run time where it points, like kornia-tensor's.

use std::any::Any;
use std::ptr;

use cudarc::driver::{CudaSlice, DevicePtrMut};
use dlpack_runtime::{
    AsDlpackMut, Buffer, BufferMut, Device, DeviceBuffer, DeviceSlice, DeviceSliceMut, ErrorKind,
    FromDlpack, IntoDlpack, Stream,
};
use dlpack_test_support::*;

use crate::mock::{Mock, download, foreign, handle, waits};

#[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(shape = self.shape, try_from = Incoming)]
#[dlpack(device_data = self.memory.slice(), device_data_mut = self.memory.slice_mut())]
struct Matrix {
    memory: Memory,
    shape: [usize; 2],
}

/// `_owner` keeps the elements and the stream alive. Nothing else writes to them, or if `writable` reads them.
struct Memory {
    elements: *mut [f32],
    place: (Device, Stream),
    writable: bool,
    _owner: Box<dyn Any + Send>,
}

// SAFETY: the elements go wherever their owner does, which is `Send`.
unsafe impl Send for Memory {}

impl Memory {
    fn slice(&self) -> DeviceSlice<'_, f32> {
        let Self { elements, place: (device, stream), .. } = *self;
        // SAFETY: the owner outlives `&self`, and all work on the elements is on this stream.
        unsafe { DeviceSlice::from_raw_parts(elements.cast(), elements.len(), device, stream) }
    }

    fn slice_mut(&mut self) -> Option<DeviceSliceMut<'_, f32>> {
        let Self { elements, place: (device, stream), .. } = *self;
        // SAFETY: as in `slice`, and writable elements are `&mut self`'s alone.
        self.writable.then(|| unsafe {
            DeviceSliceMut::from_raw_parts(elements.cast(), elements.len(), device, stream)
        })
    }
}

#[derive(FromDlpack)]
struct Parts<S>(#[dlpack(data)] S, #[dlpack(shape)] [usize; 2]);

#[derive(FromDlpack)]
enum Incoming {
    Writable(Parts<BufferMut<f32>>),
    ReadOnly(Parts<Buffer<f32>>),
    Device(Parts<DeviceBuffer<f32>>),
}

impl TryFrom<Incoming> for Matrix {
    type Error = String;

    fn try_from(incoming: Incoming) -> Result<Self, String> {
        let host = (Device::CPU, Stream::LEGACY_DEFAULT);
        let (elements, place, writable, _owner, shape): (_, _, _, Box<dyn Any + Send>, _) =
            match incoming {
                Incoming::Writable(Parts(mut buffer, shape)) => {
                    (&raw mut *buffer, host, true, Box::new(buffer), shape)
                }
                Incoming::ReadOnly(Parts(buffer, shape)) => {
                    ((&raw const *buffer).cast_mut(), host, false, Box::new(buffer), shape)
                }
                Incoming::Device(Parts(buffer, _)) if buffer.device() != Device::cuda(0) => {
                    return Err(format!("no domain for {}", buffer.device()));
                }
                Incoming::Device(Parts(mut buffer, shape)) => {
                    let all = ptr::slice_from_raw_parts_mut(buffer.data_ptr().cast(), buffer.len());
                    let writable = DeviceSliceMut::try_from(&mut buffer).is_ok();
                    (all, (buffer.device(), buffer.stream()), writable, Box::new(buffer), shape)
                }
            };
        Ok(Self { memory: Memory { elements, place, writable, _owner }, shape })
    }
}

#[test]
fn its_own_allocation_is_handed_to_another_stream_and_freed_once() {
    let mock = Mock::new();
    let [home, theirs] = mock.streams();
    let mut owner: CudaSlice<f32> = home.clone_htod(&[1.0, 2.0]).unwrap();
    let elements = ptr::slice_from_raw_parts_mut(owner.device_ptr_mut(&home).0 as *mut f32, 2);
    let place = (Device::cuda(0), handle(&home));
    let memory = Memory { elements, place, writable: true, _owner: Box::new(owner) };

    let wrong = cannot_export(Matrix { memory, shape: [2, 2] }, ErrorKind::Shape, "got 2");
    let mut output = Matrix { shape: [2, 1], ..wrong }.into_dlpack().unwrap();
    assert_eq!((address(&output), output.device()), (elements.addr(), Device::cuda(0)));
    mock.log();
    output.move_to_stream(handle(&theirs)).unwrap();
    assert_eq!(mock.log(), [waits(&theirs, &home)]);
    assert_eq!(download(&theirs, &output), [1.0, 2.0]);
    drop(output);
    assert_eq!(mock.log().iter().filter(|line| *line == "free").count(), 1);
}

#[test]
fn it_holds_foreign_memory_of_each_kind_and_gives_it_on_as_it_came() {
    let mock = Mock::new();
    let [theirs, _] = mock.streams();
    for (on_host, read_only) in [(true, false), (true, true), (false, false), (false, true)] {
        let input = match on_host {
            true => tensor(vec![1.0_f32, 2.0], &[1, 2]),
            false => foreign(&theirs, &[[1.0_f32, 2.0]]),
        };
        let input =
            if read_only { input.into_builder().read_only().build().unwrap() } else { input };
        let (input, drops) = counted(input);
        let before = (address(&input), input.device(), input.stream().as_raw());

        let mut matrix = Matrix::from_dlpack(input).unwrap();
        assert_eq!(matrix.as_dlpack_mut().is_err(), read_only);
        let output = matrix.into_dlpack().unwrap();
        assert_eq!((address(&output), output.device(), output.stream().as_raw()), before);
        let seen = if on_host { values(output.view()) } else { download(&theirs, &output) };
        assert_eq!((seen, output.is_read_only(), drops.count()), (vec![1.0, 2.0], read_only, 0));
        drop(output);
        assert_eq!(drops.count(), 1);
    }
}

#[test]
fn a_device_that_it_lacks_is_refused_and_the_tensor_comes_back() {
    let input = inputs::on_device(Device::rocm(0), &[2, 3]);
    let Err(rejected) = Matrix::from_dlpack(input) else { panic!("accepted") };
    says(rejected.error(), ErrorKind::Check, "no domain for rocm:0");
    let input = rejected.into_inner();
    assert_eq!((address(&input), input.shape()), (inputs::DEVICE_ADDRESS, &[2, 3][..]));
}
