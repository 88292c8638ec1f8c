//! The buffers, slices and standard containers as imports.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use super::{
    Adopt, CopyIn, Facts, FromDlpack, Importable, Incoming, Method, Source, Spec, Storage,
    from_dlpack,
};
use crate::error::{Error, Rejected, error};
use crate::storage::{Buffer, BufferMut, DeviceBuffer, RawBuffer};
use crate::tensor::{
    Allocation, Descriptor, Lender, ManagedTensor, TensorView, TensorViewMut, check_bools,
};
use crate::value::{Element, ElementType};

macro_rules! importable {
    ($([$($generics:tt)*] $type:ty;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Importable for $type {
            const FACTS: Facts = <Self as Storage>::FACTS;
        }
    )*};
}

importable! {
    [T: Element] Buffer<T>;
    [T: Element] BufferMut<T>;
    [T: Element] DeviceBuffer<T>;
    [T: Element] &[T];
    [T: Element] &mut [T];
    [T: Element] Vec<T>;
    [T: Element] Box<[T]>;
    [T: Element] Arc<[T]>;
    [T: Element] Arc<Vec<T>>;
    [T: Element] Rc<[T]>;
    [T: Element] Rc<Vec<T>>;
    [T: Element] Cow<'_, [T]>;
    [T: Element, const N: usize] [T; N];
    [T: Element, const N: usize] Box<[T; N]>;
    [] ManagedTensor;
}

#[diagnostic::do_not_recommend]
impl<T: Element> Adopt<ManagedTensor> for Buffer<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<ManagedTensor>, method: Method) -> Result<Self, Error> {
        let raw = source.take(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |tensor, owner| {
                // SAFETY: the owner keeps the memory alive and frozen.
                let slice = unsafe { tensor.slice::<T>(method.as_bytes) }?;
                // SAFETY: these are valid `T`s, which stay frozen while the owner lives.
                Ok(unsafe { RawBuffer::new(slice, tensor.device(), false, owner.take()) })
            },
        )?;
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
    fn adopt(source: &mut Incoming<ManagedTensor>, method: Method) -> Result<Self, Error> {
        let raw = source.take(
            #[cfg_attr(not(debug_assertions), inline(always))]
            |tensor, owner| {
                // SAFETY: the owner keeps the memory alive and frozen.
                let slice = unsafe { tensor.slice_mut::<T>(method.as_bytes) }?;
                owner.upgrade()?;
                // SAFETY: these are valid, writable `T`s, and the upgrade has made them the owner's alone.
                Ok(unsafe { RawBuffer::new(slice, tensor.device(), true, owner.take()) })
            },
        )?;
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
    fn adopt(source: &mut Incoming<ManagedTensor>, method: Method) -> Result<Self, Error> {
        // SAFETY: these are the parts of one tensor.
        source.take(|tensor, owner| unsafe {
            DeviceBuffer::adopt(tensor, method.as_bytes, || owner.take())
        })
    }

    fn give_back(&mut self, source: &mut Incoming<ManagedTensor>) {
        source.accept(self.vacate());
        source.return_to_device();
    }
}

#[diagnostic::do_not_recommend]
impl Adopt<Self> for ManagedTensor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<Self>, _: Method) -> Result<Self, Error> {
        source.take_tensor()
    }

    fn give_back(&mut self, source: &mut Incoming<Self>) {
        source.accept(self.vacate());
    }
}

#[diagnostic::do_not_recommend]
impl<'a, 'v: 'a, T: Element> Adopt<TensorView<'v>> for &'a [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<TensorView<'v>>, method: Method) -> Result<Self, Error> {
        source.source()?.span(method.as_bytes)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Adopt<TensorViewMut<'a>> for &'a mut [T] {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn adopt(source: &mut Incoming<TensorViewMut<'a>>, method: Method) -> Result<Self, Error> {
        // SAFETY: a view's memory is alive for `'a`, and nothing else can reach it until it is taken.
        let mut slice = unsafe { source.descriptor()?.slice_mut::<T>(method.as_bytes) }?;
        source.mark_taken();
        // SAFETY: these are distinct, valid, writable `T`s, and the view can no longer reach them.
        Ok(unsafe { slice.as_mut() })
    }

    fn give_back(&mut self, source: &mut Incoming<TensorViewMut<'a>>) {
        let slice = mem::take(self);
        let (start, bytes) = (slice.as_ptr().addr(), size_of_val(slice));
        let is_span = |view: &Descriptor| {
            view.span_bytes() == bytes && (bytes == 0 || view.start().base.addr() == start)
        };
        // SAFETY: this gives up an exclusive borrow for all of `'a`, and `is_span` tests that it is the span's.
        unsafe { source.mark_returned(is_span) };
    }
}

/// Copies a host tensor into the `len` elements that `allocate(len)` makes room for.
///
/// # Safety
///
/// `allocate` returns a pointer to new room for `len` elements, which lasts as long as its `R` does.
/// On success they have all been made valid `T`s.
unsafe fn copy_into<T: Element, R, S: Source>(
    source: &Incoming<S>,
    method: Method,
    allocate: impl FnOnce(usize) -> Result<(*mut T, R), Error>,
) -> Result<(R, usize), Error> {
    let (tensor, item) = (source.descriptor()?, ElementType::of::<T>());
    tensor.check_host()?;
    tensor.check_dtype(&item, method.as_bytes)?;
    let bytes = tensor.copy_bytes()?;
    if bytes % item.size != 0 {
        return Err(error!(Shape, "expected whole elements of {} bytes, got {tensor}", item.size));
    }
    let (target, room) = allocate(bytes / item.size)?;
    // SAFETY: an incoming tensor is alive and frozen, it is on the host, and the room is new and fits.
    unsafe { tensor.copy_to(target.cast(), method.order, item.axes.rank()) };
    if item.is_bool {
        // SAFETY: the copy initialised these bytes.
        check_bools(unsafe { core::slice::from_raw_parts(target.cast(), bytes) })?;
    }
    Ok((room, bytes / item.size))
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source> CopyIn<S> for Vec<T> {
    fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error> {
        let allocate = |len| {
            let mut vec = Self::new();
            vec.try_reserve_exact(len)
                .map_err(|_| Allocation::failed((len * size_of::<T>()) as u128))?;
            Ok((vec.as_mut_ptr(), vec))
        };
        // SAFETY: the vector has room for `len` elements, and moving it does not move them.
        let (mut vec, len) = unsafe { copy_into(source, method, allocate) }?;
        // SAFETY: the copy made that many valid elements.
        unsafe { vec.set_len(len) };
        Ok(vec)
    }
}

impl<T: Element> Buffer<T> {
    fn copy_from<S: Source>(source: &Incoming<S>, method: Method) -> Result<Self, Error> {
        let allocate = |len| {
            // SAFETY: the buffer is used only if the copy fills it.
            let raw = unsafe { RawBuffer::allocate::<T>(len, false) }?;
            Ok((raw.slice::<T>().as_ptr().cast::<T>(), raw))
        };
        // SAFETY: the buffer has room for `len` elements, and moving it does not move them.
        let (raw, _) = unsafe { copy_into(source, method, allocate) }?;
        // SAFETY: the copy filled it with `T`s.
        Ok(unsafe { Self::from_raw(raw) })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source> CopyIn<S> for Buffer<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error> {
        match S::incoming(source) {
            Some(owned) if !method.copy => Self::adopt(owned, method),
            _ => Self::copy_from(source, method),
        }
    }

    fn give_back(&mut self, source: &mut Incoming<S>) {
        if let Some(owned) = S::incoming(source).filter(|owned| owned.source().is_err()) {
            Adopt::give_back(self, owned);
        }
    }
}

macro_rules! copied_through_vec {
    ($($type:ty = $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element, S: Source> CopyIn<S> for $type {
            fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error> {
                Vec::<T>::copy_in(source, method).map($convert)
            }
        }
    )*};
}

copied_through_vec! {
    Box<[T]> = Vec::into_boxed_slice;
    Arc<Vec<T>> = Arc::new;
    Rc<Vec<T>> = Rc::new;
    Cow<'_, [T]> = Cow::Owned;
}

macro_rules! copied_beside_count {
    ($($Counted:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element, S: Source> CopyIn<S> for $Counted<[T]> {
            fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error> {
                let allocate = |len| {
                    // These types can only abort when memory runs out, so try a block as large first.
                    let trial = Allocation::aligned(len * size_of::<T>(), align_of::<T>(), false)?;
                    drop(core::hint::black_box(trial));
                    let room = Self::new_uninit_slice(len);
                    Ok(($Counted::as_ptr(&room).cast_mut().cast::<T>(), room))
                };
                // SAFETY: the unshared slice has room for `len` elements, and moving it does not move them.
                let (room, _) = unsafe { copy_into(source, method, allocate) }?;
                // SAFETY: the copy made every element valid.
                Ok(unsafe { room.assume_init() })
            }
        }
    )*};
}

copied_beside_count!(Arc, Rc);

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source, const N: usize> CopyIn<S> for [T; N] {
    fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error> {
        let mut array = mem::MaybeUninit::<Self>::uninit();
        let allocate = |len| check_len::<N>(len).map(|()| (array.as_mut_ptr().cast::<T>(), ()));
        // SAFETY: the array has room for exactly `len` elements, and outlives the call.
        unsafe { copy_into(source, method, allocate) }?;
        // SAFETY: the copy made all `N` elements valid.
        Ok(unsafe { array.assume_init() })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source, const N: usize> CopyIn<S> for Box<[T; N]> {
    fn copy_in(source: &mut Incoming<S>, method: Method) -> Result<Self, Error> {
        check_len::<N>(source.descriptor()?.copy_bytes()? / size_of::<T>())?;
        let vec = Vec::<T>::copy_in(source, method)?;
        vec.try_into().map_err(|vec: Vec<T>| wrong_len(N, vec.len()))
    }
}

fn check_len<const N: usize>(len: usize) -> Result<(), Error> {
    if len == N { Ok(()) } else { Err(wrong_len(N, len)) }
}

fn wrong_len(expected: usize, got: usize) -> Error {
    error!(Shape, "expected the {expected} elements that the array holds, got {got}")
}

/// Flat storage by itself is a contiguous tensor of one axis, before any of its element's.
macro_rules! one_axis {
    ($([$($generics:tt)*] $type:ty, $source:ty, $name:literal;)*) => {$(
        impl<$($generics)*> FromDlpack<$source> for $type {
            #[cfg_attr(not(debug_assertions), inline(always))]
            fn from_dlpack(source: $source) -> Result<Self, <$source as Source>::Error> {
                from_dlpack(source, $name, |source, _| {
                    const SPEC: Spec = Spec { rank: Some(1), ..Spec::named($name) };
                    let method = source.plan(&SPEC, &<Self as Importable>::FACTS)?.method();
                    <Self as Adopt<$source>>::adopt(source, method)
                })
            }
        }
    )*};
}

one_axis! {
    [T: Element] Buffer<T>, ManagedTensor, "Buffer";
    [T: Element] BufferMut<T>, ManagedTensor, "BufferMut";
    [T: Element] DeviceBuffer<T>, ManagedTensor, "DeviceBuffer";
    ['a, T: Element] &'a [T], TensorView<'a>, "a slice";
    ['a, T: Element] &'a mut [T], TensorViewMut<'a>, "a slice";
}

impl FromDlpack for ManagedTensor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn from_dlpack(source: Self) -> Result<Self, Rejected<Self>> {
        Ok(source)
    }
}
