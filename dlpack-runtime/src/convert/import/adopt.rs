//! Storage that takes over a tensor's memory, or borrows it.

use core::mem;

use super::{Adopt, Fill, FromDlpack, Incoming, importable, imports};
use crate::error::{Error, Rejected};
use crate::storage::{Buffer, BufferMut, DeviceBuffer, RawBuffer};
use crate::tensor::{Descriptor, Lender, ManagedTensor, TensorView, TensorViewMut};
use crate::value::Element;

importable! {
    [T: Element] Buffer<T>;
    [T: Element] BufferMut<T>;
    [T: Element] DeviceBuffer<T>;
    [T: Element] &[T];
    [T: Element] &mut [T];
    [] ManagedTensor;
}

#[diagnostic::do_not_recommend]
impl<T: Element> Adopt<ManagedTensor> for Buffer<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<ManagedTensor>, fill: Fill) -> Result<Self, Error> {
        let tensor = source.descriptor()?;
        // SAFETY: the memory of an incoming tensor is alive and frozen.
        let (slice, device) = (unsafe { tensor.slice::<T>(fill.as_bytes) }?, tensor.device());
        // SAFETY: these are valid `T`s on the host, and the tensor's owner covers them.
        let raw = unsafe { RawBuffer::new(slice, device, false, source.take_owner()?) };
        // SAFETY: it holds `T`s.
        Ok(unsafe { Self::from_raw(raw) })
    }

    fn give_back(&mut self, source: &mut Incoming<ManagedTensor>) {
        source.accept(self.vacate());
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Adopt<ManagedTensor> for BufferMut<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<ManagedTensor>, fill: Fill) -> Result<Self, Error> {
        let tensor = source.source()?;
        // SAFETY: the memory of an incoming tensor is alive and frozen.
        let slice = unsafe { tensor.descriptor().slice_mut::<T>(fill.as_bytes) }?;
        let device = tensor.device();
        tensor.owner().upgrade()?;
        // SAFETY: these are valid, writable `T`s on the host. The tensor's owner covers them, and its
        // claim has been upgraded.
        let raw = unsafe { RawBuffer::new(slice, device, true, source.take_owner()?) };
        // SAFETY: it holds `T`s, and is writable.
        Ok(unsafe { Self::from_raw(raw) })
    }

    fn give_back(&mut self, source: &mut Incoming<ManagedTensor>) {
        source.accept(self.vacate());
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Adopt<ManagedTensor> for DeviceBuffer<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<ManagedTensor>, fill: Fill) -> Result<Self, Error> {
        let (place, writable) = source.descriptor()?.device_span::<T>(fill.as_bytes)?;
        // SAFETY: this is the tensor's span and what may be done with it, and its owner covers it.
        Ok(unsafe { Self::from_place(place, writable, source.take_owner()?) })
    }

    fn give_back(&mut self, source: &mut Incoming<ManagedTensor>) {
        let stream = self.stream();
        // SAFETY: these are the buffer's own owner and stream.
        unsafe { source.accept_from_device(self.vacate(), stream) };
    }
}

#[diagnostic::do_not_recommend]
impl Adopt<Self> for ManagedTensor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<Self>, _: Fill) -> Result<Self, Error> {
        let descriptor = source.descriptor()?.clone();
        // SAFETY: these are the parts of one tensor.
        Ok(unsafe { Self::from_parts(descriptor, source.take_owner()?) })
    }

    fn give_back(&mut self, source: &mut Incoming<Self>) {
        if self.descriptor().is_on_host() {
            return source.accept(self.vacate());
        }
        let stream = self.stream();
        // SAFETY: these are the tensor's own owner and stream.
        unsafe { source.accept_from_device(self.vacate(), stream) };
    }
}

#[diagnostic::do_not_recommend]
impl<'a, 'v: 'a, T: Element> Adopt<TensorView<'v>> for &'a [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<TensorView<'v>>, fill: Fill) -> Result<Self, Error> {
        source.source()?.span(fill.as_bytes)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Adopt<TensorViewMut<'a>> for &'a mut [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<TensorViewMut<'a>>, fill: Fill) -> Result<Self, Error> {
        // SAFETY: a view's memory is alive for `'a`, and nothing else can reach it until it is taken.
        let mut slice = unsafe { source.descriptor()?.slice_mut::<T>(fill.as_bytes) }?;
        source.take_borrow();
        // SAFETY: these are distinct, valid, writable `T`s, and the view can no longer reach them.
        Ok(unsafe { slice.as_mut() })
    }

    fn give_back(&mut self, source: &mut Incoming<TensorViewMut<'a>>) {
        let slice = mem::take(self);
        let (start, bytes) = (slice.as_ptr().addr(), size_of_val(slice));
        let is_span = |view: &Descriptor| {
            // Another device's address or handle may be the same number.
            let same_start = view.is_on_host() && view.start().base.addr() == start;
            view.span_bytes() == bytes && (bytes == 0 || same_start)
        };
        // SAFETY: this gives up an exclusive borrow for all of `'a`, and `is_span` tests that it is the span's.
        unsafe { source.return_borrow(is_span) };
    }
}

imports!([T: Element] Buffer<T>, ManagedTensor, "Buffer");
imports!([T: Element] BufferMut<T>, ManagedTensor, "BufferMut");
imports!([T: Element] DeviceBuffer<T>, ManagedTensor, "DeviceBuffer");
imports!(['a, T: Element] &'a [T], TensorView<'a>, "a slice");
imports!(['a, T: Element] &'a mut [T], TensorViewMut<'a>, "a slice");

impl FromDlpack for ManagedTensor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_dlpack(source: Self) -> Result<Self, Rejected<Self>> {
        Ok(source)
    }
}
