//! Storage that an import fills with a copy.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::mem;
use core::sync::atomic::{AtomicPtr, Ordering};

use super::{Adopt, CopyIn, Fill, Incoming, Source, importable};
use crate::cast::Cast;
use crate::error::{Error, error};
use crate::storage::{Buffer, RawBuffer};
use crate::tensor::{Allocation, Descriptor, advise_huge_pages, check_bools};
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

/// Copies or casts a host tensor into the `len` elements that `allocate(len)` makes room for.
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
    // A plan that counts on sharing has given the fields the tensor's own strides.
    let may_cast = fill.may_cast && (fill.must_copy || !fill.laid_out);
    let cast = if may_cast { Cast::to_element::<T>(tensor.dtype()) } else { None };
    let bytes = filled_bytes(tensor, &item, fill, cast)?;
    let (target, room) = allocate(bytes / item.size)?;
    // Unlike a raw pointer, this is `Sync`.
    let shared = AtomicPtr::new(target.cast());
    let copy = || {
        let (target, inner) = (shared.load(Ordering::Relaxed), item.axes.rank());
        let Some(cast) = cast else {
            // SAFETY: an incoming tensor is alive and frozen, it is on the host, and the room is new and fits.
            unsafe { tensor.copy_to(target, fill.order, inner) };
            return Ok(());
        };
        // SAFETY: likewise, and the cast is from the tensor's dtype to that of the room.
        unsafe { tensor.cast_to(cast, target, fill.order, inner) }
    };
    if S::__OWNS { tensor.run_copy(&copy) } else { copy() }?;
    if item.is_bool {
        // SAFETY: the copy initialised these bytes.
        check_bools(unsafe { core::slice::from_raw_parts(target.cast(), bytes) })?;
    }
    Ok((room, bytes / item.size))
}

/// The bytes that a copy or a cast writes, once they are known to be whole `item`s.
fn filled_bytes(
    tensor: &Descriptor,
    item: &ElementType,
    fill: Fill,
    cast: Option<Cast>,
) -> Result<usize, Error> {
    let bytes = match cast {
        Some(cast) => {
            let bytes = tensor.layout().count() as u128 * cast.target_size() as u128;
            isize::try_from(bytes).map_err(|_| Allocation::failed(bytes))?.unsigned_abs()
        }
        None => tensor.check_dtype(item, fill.as_bytes).and_then(|()| tensor.copy_bytes())?,
    };
    let size = item.size;
    match bytes % size {
        0 => Ok(bytes),
        _ => Err(error!(Shape, "expected whole elements of {size} bytes, got {tensor}")),
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, S: Source> CopyIn<S> for Vec<T> {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        let allocate = |len| {
            let mut vec = Self::new();
            vec.try_reserve_exact(len)
                .map_err(|_| Allocation::failed((len * size_of::<T>()) as u128))?;
            advise_huge_pages(vec.as_mut_ptr().cast(), len * size_of::<T>());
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
                    let start = $Counted::as_ptr(&room).cast_mut().cast::<T>();
                    advise_huge_pages(start.cast(), len * size_of::<T>());
                    Ok((start, room))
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
        let tensor = source.descriptor()?;
        check_len::<N>(match fill.as_bytes {
            true => tensor.copy_bytes()? / size_of::<T>(),
            false => tensor.layout().count() / T::AXES.scalars(),
        })?;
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
