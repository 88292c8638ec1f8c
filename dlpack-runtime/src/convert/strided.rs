//! A typed pointer with sizes and strides, which is what an array library holds, to and from a tensor.

use core::marker::PhantomData;
use core::ptr::NonNull;

use super::import::{Fill, Incoming, Source};
use crate::error::{Error, Remedy};
use crate::signature::{Access, Signature};
use crate::tensor::{Address, Descriptor, Link, Loan, check_each_bool};
use crate::value::{Device, Element, ElementAxes, ElementType, Layout};

/// Checks that a tensor has the dtype and the axes of an array of `T`s, with `rank` axes of its own if
/// that is fixed. Returns the sizes of those axes.
#[inline]
pub(crate) fn own_shape<T: Element, S: Source>(
    source: &Incoming<S>,
    rank: Option<usize>,
    fill: Fill,
) -> Result<&[i64], Error> {
    let shape = source.descriptor()?.layout().shape();
    let rank = rank.unwrap_or(shape.len().saturating_sub(T::AXES.rank()));
    source.check(&Signature::array::<T>(Some(rank), Access::Either), fill, &mut [])?;
    Ok(&shape[..rank])
}

/// The layout of an array of `T`s with `rank` axes of its own. `axis` gives each size and stride in `T`s.
#[inline]
pub(super) fn layout_of<T: Element>(
    rank: usize,
    axis: impl Fn(usize) -> (i64, i64),
) -> Result<Layout, Error> {
    let item = ElementType::of::<T>();
    let trailing = item.axes.sizes();
    Layout::new(rank + trailing.len(), |k, packed| match k.checked_sub(rank) {
        Some(k) => (trailing[k] as i64, packed),
        None => {
            let (size, stride) = axis(k);
            // A stride that saturates is refused, if it matters.
            (size, stride.saturating_mul(item.axes.scalars() as i64))
        }
    })
}

/// Whose the memory between an array's elements is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Gaps {
    /// The array's: it is initialised, and borrowed along with the elements.
    Own,
    /// A producer's: it is initialised and frozen.
    Frozen,
    /// Perhaps another view's, which may be writing to it.
    Private,
}

/// An array on its way out. Sizes and strides count `T`s.
pub(crate) struct Outgoing<'s, T> {
    pub(crate) first: *const T,
    pub(crate) shape: &'s [usize],
    pub(crate) strides: &'s [isize],
    pub(crate) device: Device,
    pub(crate) gaps: Gaps,
}

impl<T: Element> Outgoing<'_, T> {
    #[inline]
    fn layout(&self) -> Result<Layout, Error> {
        layout_of::<T>(self.shape.len(), |k| (self.shape[k] as i64, self.strides[k] as i64))
    }

    /// Whether the array has exactly the elements of `tensor`.
    pub(crate) fn is(&self, tensor: &Descriptor) -> bool {
        // Another device's address or handle may be the same number.
        let same_start = tensor.is_on_host() && tensor.first().base.addr() == self.first.addr();
        (tensor.span_bytes() == 0 || same_start)
            && tensor.dtype() == T::DTYPE
            && self.layout().is_ok_and(|layout| layout.axes().eq(tensor.layout().axes()))
    }

    /// # Safety
    ///
    /// The fields describe valid `T`s on the host, and their gaps, for which the promises of
    /// [`Loan::new`] hold.
    #[inline]
    pub(crate) unsafe fn lend(self, writable: bool, link: Link<'_>) -> Result<Loan<'_>, Error> {
        let (item, layout) = (ElementType::of::<T>(), self.layout()?);
        let first = Address::at(self.first.cast_mut().cast());
        let mut descriptor = Descriptor::new(first, self.device, item.dtype, layout)?;
        descriptor.check_aligned(&item)?;
        // SAFETY: the caller vouches that the borrow is exclusive if `writable`.
        unsafe { descriptor.set_writable(writable) };
        // SAFETY: no device works on memory that Rust reads as an array.
        unsafe { descriptor.set_synchronized(true) };
        // Booleans are repaired a span at a time, so gaps that are only frozen will not do for them.
        let repairs = writable && item.is_bool;
        if self.gaps == Gaps::Private || (repairs && self.gaps == Gaps::Frozen) {
            descriptor.make_gaps_private();
        }

        // SAFETY: the caller's promise is the same.
        let mut loan = unsafe { Loan::new(descriptor, link) };
        if repairs && !loan.descriptor().has_private_gaps() {
            // SAFETY: the elements are writable, and any gaps are the array's own.
            unsafe { loan.mark_bools() };
        }
        Ok(loan)
    }
}

/// A host tensor whose elements are proved to be whole, aligned and valid `T`s.
pub(crate) struct Strided<'d, T> {
    tensor: &'d Descriptor,
    element: PhantomData<T>,
}

impl<'d, T: Element> Strided<'d, T> {
    /// # Safety
    ///
    /// The span is alive and not written during the call, apart from any private gaps.
    #[inline]
    pub(crate) unsafe fn new(tensor: &'d Descriptor) -> Result<Self, Error> {
        let (item, layout) = (ElementType::of::<T>(), tensor.layout());
        tensor.check_host()?;
        tensor.check_dtype(&item, false)?;
        tensor.check_aligned(&item)?;
        if item.axes.rank() != 0 && !holds_whole(layout, &item.axes) {
            return Err(
                tensor.layout_error("strides of whole, packed elements", Remedy::CONTIGUOUS)
            );
        }
        if item.is_bool && layout.count() != 0 {
            // SAFETY: the caller vouches for the memory, which is on the host and not empty.
            unsafe { check_each_bool(tensor) }?;
        }
        Ok(Self { tensor, element: PhantomData })
    }

    /// As [`new`](Self::new), and the elements are distinct and may be written as `T`s.
    ///
    /// # Safety
    ///
    /// As for [`new`](Self::new).
    #[inline]
    pub(crate) unsafe fn new_mut(tensor: &'d Descriptor) -> Result<Self, Error> {
        // SAFETY: the caller's promise is the same.
        let strided = unsafe { Self::new(tensor) }?;
        tensor.check_writable_as(&ElementType::of::<T>())?;
        Ok(strided)
    }

    /// The lowest element, or an aligned address if there is none.
    #[inline]
    pub(crate) fn lowest(&self) -> NonNull<T> {
        NonNull::new(self.tensor.start().base.cast()).unwrap_or(NonNull::dangling())
    }

    /// Each size with its stride in `T`s. The strides of an empty tensor are zero, so that no step
    /// leaves its address.
    #[inline]
    pub(crate) fn axes(&self) -> impl ExactSizeIterator<Item = (usize, isize)> {
        let layout = self.tensor.layout();
        let (scalars, empty) = (T::AXES.scalars() as i64, layout.count() == 0);
        let outer = layout.axes().take(layout.rank() - T::AXES.rank());
        outer.map(move |(size, step)| (size as usize, if empty { 0 } else { step / scalars } as _))
    }
}

/// Whether the last axes are those of one packed element, and the others step by whole elements.
fn holds_whole(layout: &Layout, item: &ElementAxes) -> bool {
    let Some(outer) = layout.rank().checked_sub(item.rank()) else { return false };
    let whole = |(size, stride)| size <= 1 || stride % item.scalars() as i64 == 0;
    layout.shape()[outer..].iter().map(|&size| size as usize).eq(item.sizes().iter().copied())
        && layout.is_packed_from(outer)
        && layout.axes().take(outer).all(whole)
}
