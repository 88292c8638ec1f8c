//! `device_data` and `device_data_mut`: expressions that give memory on any device.

use std::cell::Cell;

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Device, DeviceBuffer, DeviceSlice, DeviceSliceMut, Element, ErrorKind,
    FromDlpack, IntoDlpack, ManagedTensor,
};
use dlpack_test_support::inputs::{DEVICE_ADDRESS, on_device};
use dlpack_test_support::*;

/// Storage of a library's own, which knows only at run time where it is and whether it is writable.
enum Memory<T> {
    Host(Vec<T>),
    Frozen(Vec<T>),
    Device(DeviceBuffer<T>),
    Lost,
}

#[derive(IntoDlpack, AsDlpackMut)]
#[dlpack(shape = [2, _], device_data = self.slice()?, device_data_mut = self.slice_mut())]
struct Anywhere<T: Element> {
    memory: Memory<T>,
    /// How often each of the two expressions has run.
    calls: Cell<[u32; 2]>,
}

impl<T: Element> Anywhere<T> {
    fn new(memory: Memory<T>) -> Self {
        Self { memory, calls: Cell::default() }
    }

    fn count(&self, which: usize) {
        let mut calls = self.calls.get();
        calls[which] += 1;
        self.calls.set(calls);
    }

    fn slice(&self) -> Result<DeviceSlice<'_, T>, &'static str> {
        self.count(0);
        match &self.memory {
            Memory::Host(values) | Memory::Frozen(values) => Ok(values[..].into()),
            Memory::Device(buffer) => Ok(buffer.into()),
            Memory::Lost => Err("the device was lost"),
        }
    }

    fn slice_mut(&mut self) -> Option<DeviceSliceMut<'_, T>> {
        self.count(1);
        match &mut self.memory {
            Memory::Host(values) => Some((&mut values[..]).into()),
            Memory::Device(buffer) => buffer.try_into().ok(),
            Memory::Frozen(_) | Memory::Lost => None,
        }
    }
}

fn export(memory: Memory<f32>) -> ManagedTensor {
    Anywhere::new(memory).into_dlpack().unwrap()
}

#[test]
fn host_memory_is_writable_unless_the_second_expression_gives_none() {
    for (memory, read_only) in [(Memory::Host as fn(_) -> _, false), (Memory::Frozen, true)] {
        let elements = ramp::<f32>(6);
        let start = elements.as_ptr().addr();
        let output = export(memory(elements));
        assert_eq!((address(&output), output.shape()), (start, &[2, 3][..]));
        assert_eq!((output.device(), output.is_read_only()), (Device::CPU, read_only));
        assert_eq!(values::<f32>(output.view()), ramp::<f32>(6));
    }
}

#[test]
fn device_memory_keeps_its_device_and_is_freed_once() {
    let (input, drops) = counted(on_device(Device::cuda(1), &[6]));
    let output = export(Memory::Device(DeviceBuffer::from_dlpack(input).unwrap()));
    assert_eq!((address(&output), output.shape()), (DEVICE_ADDRESS, &[2, 3][..]));
    assert_eq!((output.device(), output.is_read_only()), (Device::cuda(1), false));
    assert_refused(output.view().as_slice::<f32>(), ErrorKind::Device, "got cuda:1");
    assert_eq!(drops.count(), 0);
    drop(output);
    assert_eq!(drops.count(), 1);
}

#[test]
fn each_expression_runs_at_most_once_and_a_read_only_value_lends_no_mutable_view() {
    let mut host = Anywhere::new(Memory::Host(ramp::<i32>(2)));
    host.as_dlpack_mut().unwrap().into_slice::<i32>().unwrap()[0] = 7;
    assert_eq!(host.calls.take(), [0, 1]);
    assert_eq!(host.as_dlpack().unwrap().as_slice::<i32>().unwrap(), [7, 1]);
    assert_eq!(host.calls.take(), [1, 0]);

    let mut frozen = Anywhere::new(Memory::Frozen(ramp::<i32>(2)));
    assert_refused(frozen.as_dlpack_mut(), ErrorKind::ReadOnly, "expected a writable tensor");
    assert_eq!(frozen.calls.take(), [1, 1]);
}

#[test]
fn an_expression_can_refuse_and_the_layout_is_still_checked() {
    let lost = Anywhere::<f32>::new(Memory::Lost).into_dlpack();
    assert_refused(lost, ErrorKind::Check, "the device was lost");
    let odd = Anywhere::new(Memory::Host(ramp::<f32>(5))).into_dlpack();
    assert_refused(odd, ErrorKind::Shape, "got a length of 5");
}

#[test]
fn alone_it_is_read_only_and_serves_a_type_that_borrows() {
    #[derive(AsDlpack)]
    #[dlpack(shape = [_], device_data = DeviceSlice::from(self.0), device = "cuda")]
    struct OnGpu<'a>(&'a DeviceBuffer<f32>);

    let buffer = DeviceBuffer::from_dlpack(on_device(Device::cuda(0), &[4])).unwrap();
    let on_gpu = OnGpu(&buffer);
    let view = on_gpu.as_dlpack().unwrap();
    assert_eq!((view.shape(), view.data_ptr().addr()), (&[4][..], DEVICE_ADDRESS));
    let host = DeviceBuffer::from_dlpack(tensor(ramp::<f32>(2), &[2])).unwrap();
    assert_refused(OnGpu(&host).as_dlpack(), ErrorKind::Device, "expected a tensor on cuda");
}
