//! Tensors as borrowed views, and as copies in owned arrays.

use alloc::vec::Vec;
use core::ptr::NonNull;

use ndarray::{
    ArcArray, Array, ArrayBase, ArrayView, ArrayViewMut, Axis, Dimension, RawData, ShapeBuilder,
    StrideShape,
};

use super::export::outgoing;
use crate::convert::import::{Adopt, CopyIn, Fill, Incoming, importable, imports};
use crate::convert::strided::{Gaps, Strided, own_shape};
use crate::error::error;
use crate::tensor::Descriptor;
use crate::{Element, Error, Source, TensorView, TensorViewMut};

/// Builds a view with `from_shape_ptr`, which takes only forward strides, and turns its axes round.
#[inline]
fn build<T: Element, D: Dimension, R: RawData<Elem = T>>(
    tensor: &Strided<'_, T>,
    from_shape_ptr: impl FnOnce(StrideShape<D>, *mut T) -> ArrayBase<R, D>,
) -> ArrayBase<R, D> {
    let mut shape = D::zeros(tensor.axes().len());
    let mut strides = shape.clone();
    for (k, (size, stride)) in tensor.axes().enumerate() {
        (shape[k], strides[k]) = (size, stride.unsigned_abs());
    }
    // ndarray takes the zero strides of an empty array for an overlap, unless it chose them itself.
    let shape = if shape.size() == 0 { shape.into() } else { shape.strides(strides) };
    let mut view = from_shape_ptr(shape, tensor.lowest().as_ptr());
    for (k, _) in tensor.axes().enumerate().filter(|(_, (_, stride))| *stride < 0) {
        view.invert_axis(Axis(k));
    }
    view
}

/// The tensor must have the rank of `D`.
///
/// # Safety
///
/// The elements are alive and frozen while the view is used.
#[inline]
pub(super) unsafe fn view<'a, T: Element, D: Dimension>(
    tensor: &Descriptor,
) -> Result<ArrayView<'a, T, D>, Error> {
    // SAFETY: the caller vouches for the memory.
    let tensor = unsafe { Strided::new(tensor) }?;
    // SAFETY: the axes reach only valid, frozen `T`s. The descriptor proves that their count and
    // their span fit `isize`, and an empty tensor has zero strides.
    Ok(build(&tensor, |shape, lowest| unsafe { ArrayView::from_shape_ptr(shape, lowest) }))
}

/// # Safety
///
/// As for [`view`]. If the tensor is writable, nothing else reads its elements while the view is used.
#[inline]
pub(super) unsafe fn view_mut<'a, T: Element, D: Dimension>(
    tensor: &Descriptor,
) -> Result<ArrayViewMut<'a, T, D>, Error> {
    // SAFETY: the caller vouches for the memory.
    let tensor = unsafe { Strided::new_mut(tensor) }?;
    // SAFETY: as in `view`, and the elements are distinct, writable and the view's alone.
    Ok(build(&tensor, |shape, lowest| unsafe { ArrayViewMut::from_shape_ptr(shape, lowest) }))
}

/// A view of no elements. `rank` is that of `D`, and at least 1.
pub(super) fn empty<'a, T, D: Dimension>(rank: usize) -> ArrayViewMut<'a, T, D> {
    assert_ne!(rank, 0, "an array of rank 0 has an element");
    // SAFETY: the pointer is aligned, and with sizes and strides of zero it is never read or moved.
    unsafe { ArrayViewMut::from_shape_ptr(D::zeros(rank), NonNull::dangling().as_ptr()) }
}

importable! {
    [T: Element, D: Dimension] Array<T, D>;
    [T: Element, D: Dimension] ArcArray<T, D>;
    [T: Element, D: Dimension] ArrayView<'_, T, D>;
    [T: Element, D: Dimension] ArrayViewMut<'_, T, D>;
}

#[diagnostic::do_not_recommend]
impl<'a, 'v: 'a, T: Element, D: Dimension> Adopt<TensorView<'v>> for ArrayView<'a, T, D> {
    #[inline]
    fn adopt(source: &mut Incoming<TensorView<'v>>, fill: Fill) -> Result<Self, Error> {
        own_shape::<T, _>(source, D::NDIM, fill)?;
        // SAFETY: a view's elements are alive and frozen for `'v`.
        unsafe { view(source.descriptor()?) }
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element, D: Dimension> Adopt<TensorViewMut<'a>> for ArrayViewMut<'a, T, D> {
    #[inline]
    fn adopt(source: &mut Incoming<TensorViewMut<'a>>, fill: Fill) -> Result<Self, Error> {
        own_shape::<T, _>(source, D::NDIM, fill)?;
        // SAFETY: the elements are exclusive for `'a`, and once taken, the source cannot reach them.
        let view = unsafe { view_mut(source.descriptor()?) }?;
        source.take_borrow();
        Ok(view)
    }

    fn give_back(&mut self, source: &mut Incoming<TensorViewMut<'a>>) {
        // A view of rank 0 cannot be emptied, so it keeps its element.
        if self.ndim() != 0 {
            let view = core::mem::replace(self, empty(self.ndim()));
            let lent = outgoing(&view, Gaps::Private);
            // SAFETY: this gives up an exclusive borrow for all of `'a`, and `is` tests that it is of
            // every element of the source.
            unsafe { source.return_borrow(|tensor| lent.is(tensor)) };
        }
    }
}

imports!(['a, T: Element, D: Dimension] ArrayView<'a, T, D>, TensorView<'a>, "ArrayView");
imports!(['a, T: Element, D: Dimension] ArrayViewMut<'a, T, D>, TensorViewMut<'a>, "ArrayViewMut");

#[diagnostic::do_not_recommend]
impl<T: Element, D: Dimension, S: Source> CopyIn<S> for Array<T, D> {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        let sizes = own_shape::<T, S>(source, D::NDIM, fill)?;
        let mut shape = D::zeros(sizes.len());
        (0..shape.ndim()).for_each(|k| shape[k] = sizes[k] as usize);
        let elements = Vec::copy_in(source, fill)?;
        Self::from_shape_vec(shape, elements).map_err(|cause| error!(Shape, "{cause}"))
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, D: Dimension, S: Source> CopyIn<S> for ArcArray<T, D> {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        Array::copy_in(source, fill).map(Self::from)
    }
}
