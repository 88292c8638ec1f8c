//! Storage that an import fills with a copy.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;

use super::{Adopt, CopyIn, Fill, Incoming, Source, importable};
use crate::error::{Error, error};
use crate::storage::{Buffer, RawBuffer};
use crate::tensor::{Allocation, Descriptor, check_bools};
use crate::value::{Element, ElementType};

/// A container that has no room for a foreign owner, whatever its elements.
pub trait OnlyCopies {}

impl<T> OnlyCopies for Vec<T> {}
impl<T, const N: usize> OnlyCopies for [T; N] {}
impl<T: ?Sized> OnlyCopies for Box<T> {}
impl<T: ?Sized> OnlyCopies for Rc<T> {}
impl<T> OnlyCopies for Arc<[T]> {}
impl<D: OnlyCopies> OnlyCopies for Arc<D> {}
impl<T: Clone> OnlyCopies for Cow<'_, [T]> {}

importable! {
    [T: Element] Vec<T>;
    [T: Element] Box<[T]>;
    [T: Element] Arc<[T]>;
    [T: Element] Rc<[T]>;
    [T: Element] Rc<Vec<T>>;
    [T: Element] Cow<'_, [T]>;
    [T: Element, const N: usize] [T; N];
    [T: Element, const N: usize] Box<[T; N]>;
}

/// Copies a host tensor into the `len` elements that `allocate(len)` makes room for.
///
/// # Safety
///
/// `allocate` returns a pointer to new room for `len` elements, which lasts as long as its `R` does.
/// On success they have all been made valid `T`s.
unsafe fn copy_into<T: Element, R, S: Source>(
    source: &Incoming<S>,
    fill: Fill,
    allocate: impl FnOnce(usize) -> Result<(*mut T, R), Error>,
) -> Result<(R, usize), Error> {
    let (tensor, item) = (source.descriptor()?, ElementType::of::<T>());
    tensor.check_host()?;
    tensor.check_dtype(&item, fill.as_bytes)?;
    let bytes = tensor.copy_bytes()?;
    if bytes % item.size != 0 {
        return Err(error!(Shape, "expected whole elements of {} bytes, got {tensor}", item.size));
    }
    let (target, room) = allocate(bytes / item.size)?;
    let copy = if S::__OWNS { Descriptor::copy_in } else { Descriptor::copy_to };
    // SAFETY: an incoming tensor is alive and frozen, it is on the host, and the room is new and fits.
    unsafe { copy(tensor, target.cast(), fill.order, item.axes.rank()) };
    if item.is_bool {
        // SAFETY: the copy initialised these bytes.
        check_bools(unsafe { core::slice::from_raw_parts(target.cast(), bytes) })?;
    }
    Ok((room, bytes / item.size))
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source> CopyIn<S> for Vec<T> {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        let allocate = |len| {
            let mut vec = Self::new();
            vec.try_reserve_exact(len)
                .map_err(|_| Allocation::failed((len * size_of::<T>()) as u128))?;
            Ok((vec.as_mut_ptr(), vec))
        };
        // SAFETY: the vector has room for `len` elements, and moving it does not move them.
        let (mut vec, len) = unsafe { copy_into(source, fill, allocate) }?;
        // SAFETY: the copy made that many valid elements.
        unsafe { vec.set_len(len) };
        Ok(vec)
    }
}

impl<T: Element> Buffer<T> {
    fn copy_from<S: Source>(source: &Incoming<S>, fill: Fill) -> Result<Self, Error> {
        let allocate = |len| {
            // SAFETY: the buffer is used only if the copy fills it.
            let raw = unsafe { RawBuffer::allocate::<T>(len, false) }?;
            Ok((raw.slice::<T>().as_ptr().cast::<T>(), raw))
        };
        // SAFETY: the buffer has room for `len` elements, and moving it does not move them.
        let (raw, _) = unsafe { copy_into(source, fill, allocate) }?;
        // SAFETY: the copy filled it with `T`s.
        Ok(unsafe { Self::from_raw(raw) })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source> CopyIn<S> for Buffer<T> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        match S::__owned(source) {
            Some(owned) if !fill.must_copy => Self::adopt(owned, fill),
            _ => Self::copy_from(source, fill),
        }
    }

    fn give_back(&mut self, source: &mut Incoming<S>) {
        if let Some(owned) = S::__owned(source).filter(|owned| owned.source().is_err()) {
            Adopt::give_back(self, owned);
        }
    }
}

macro_rules! copied_through_vec {
    ($($type:ty = $convert:expr;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element, S: Source> CopyIn<S> for $type {
            fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
                Vec::<T>::copy_in(source, fill).map($convert)
            }
        }
    )*};
}

copied_through_vec! {
    Box<[T]> = Vec::into_boxed_slice;
    Rc<Vec<T>> = Rc::new;
    Cow<'_, [T]> = Cow::Owned;
}

macro_rules! copied_beside_count {
    ($($Counted:ident),*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element, S: Source> CopyIn<S> for $Counted<[T]> {
            fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
                let allocate = |len| {
                    // These types can only abort when memory runs out, so try a block as large first.
                    let trial = Allocation::aligned(len * size_of::<T>(), align_of::<T>(), false)?;
                    drop(core::hint::black_box(trial));
                    let room = Self::new_uninit_slice(len);
                    Ok(($Counted::as_ptr(&room).cast_mut().cast::<T>(), room))
                };
                // SAFETY: the unshared slice has room for `len` elements, and moving it does not move them.
                let (room, _) = unsafe { copy_into(source, fill, allocate) }?;
                // SAFETY: the copy made every element valid.
                Ok(unsafe { room.assume_init() })
            }
        }
    )*};
}

copied_beside_count!(Arc, Rc);

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source, const N: usize> CopyIn<S> for [T; N] {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        let mut array = mem::MaybeUninit::<Self>::uninit();
        let allocate = |len| check_len::<N>(len).map(|()| (array.as_mut_ptr().cast::<T>(), ()));
        // SAFETY: the array has room for exactly `len` elements, and outlives the call.
        unsafe { copy_into(source, fill, allocate) }?;
        // SAFETY: the copy made all `N` elements valid.
        Ok(unsafe { array.assume_init() })
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source, const N: usize> CopyIn<S> for Box<[T; N]> {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        check_len::<N>(source.descriptor()?.copy_bytes()? / size_of::<T>())?;
        let vec = Vec::<T>::copy_in(source, fill)?;
        vec.try_into().map_err(|vec: Vec<T>| wrong_len(N, vec.len()))
    }
}

fn check_len<const N: usize>(len: usize) -> Result<(), Error> {
    if len == N { Ok(()) } else { Err(wrong_len(N, len)) }
}

fn wrong_len(expected: usize, got: usize) -> Error {
    error!(Shape, "expected the {expected} elements that the array holds, got {got}")
}
