//! Arrays and views as tensors.

use ndarray::{ArcArray, Array, ArrayRef, ArrayView, ArrayViewMut, CowArray, Dimension};

use crate::convert::Container;
use crate::convert::export::{self, Metadata, Storage, exports};
use crate::convert::strided::{Gaps, Outgoing};
use crate::signature::{Access, Signature};
use crate::tensor::{Link, Loan};
use crate::{AsDlpack, AsDlpackMut, Device, Element, Error, TensorView, TensorViewMut};

#[inline]
pub(super) fn outgoing<T, D: Dimension>(array: &ArrayRef<T, D>, gaps: Gaps) -> Outgoing<'_, T> {
    let (first, shape, strides) = (array.as_ptr(), array.shape(), array.strides());
    Outgoing { first, shape, strides, device: Device::CPU, gaps }
}

/// # Safety
///
/// `gaps` is true of the array.
#[inline]
unsafe fn lend<T: Element, D: Dimension>(
    array: &ArrayRef<T, D>,
    gaps: Gaps,
) -> Result<Loan<'_>, Error> {
    // SAFETY: the elements behind `&ArrayRef` are valid and frozen, and the caller vouches for the gaps.
    unsafe { outgoing(array, gaps).lend(false, Link::None) }
}

/// # Safety
///
/// `gaps` is true of the array.
#[inline]
unsafe fn lend_mut<T: Element, D: Dimension>(
    array: &mut ArrayRef<T, D>,
    gaps: Gaps,
) -> Result<Loan<'_>, Error> {
    let first = array.as_mut_ptr();
    // SAFETY: the elements behind `&mut ArrayRef` are valid and unshared, and the caller vouches for the gaps.
    unsafe { Outgoing { first, ..outgoing(array, gaps) }.lend(true, Link::None) }
}

macro_rules! storage {
    ($($type:ty = $access:ident, $gaps:ident $(, $lend_mut:ident)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element, D: Dimension> Storage for $type {
            const SIGNATURE: &'static Signature = &Signature::array::<T>(D::NDIM, Access::$access);

            #[inline]
            fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                // SAFETY: an owned or shared array holds a whole initialised vector, which is written
                // only through its one remaining owner. Views claim nothing of their gaps.
                outer.apply_to(unsafe { lend(self, Gaps::$gaps) }?)
            }

            $(#[inline]
            fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                // SAFETY: as in `lend`.
                outer.apply_to(unsafe { $lend_mut(self, Gaps::$gaps) }?)
            })?
        }
    )*};
}

storage! {
    Array<T, D> = Writable, Own, lend_mut;
    ArcArray<T, D> = ReadOnly, Own;
    ArrayView<'_, T, D> = ReadOnly, Private;
    ArrayViewMut<'_, T, D> = Writable, Private, lend_mut;
}

#[diagnostic::do_not_recommend]
impl<T: Element, D: Dimension> Storage for CowArray<'_, T, D> {
    const SIGNATURE: &'static Signature = &Signature::array::<T>(D::NDIM, Access::ReadOnly);

    #[inline]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        let gaps = if self.is_owned() { Gaps::Own } else { Gaps::Private };
        // SAFETY: it is an owned array or a view, as above.
        outer.apply_to(unsafe { lend(self, gaps) }?)
    }
}

exports!([T: Element, D: Dimension] Array<T, D>, "Array": IntoDlpack, AsDlpack, AsDlpackMut);
exports!([T: Element, D: Dimension] ArcArray<T, D>, "ArcArray": IntoDlpack, AsDlpack);
exports!(['v, T: Element, D: Dimension] CowArray<'v, T, D>, "CowArray": IntoDlpack, AsDlpack);
exports!(['v, T: Element, D: Dimension] ArrayView<'v, T, D>, "ArrayView": IntoDlpack, AsDlpack);
exports!(['v, T: Element, D: Dimension] ArrayViewMut<'v, T, D>, "ArrayViewMut": IntoDlpack, AsDlpack, AsDlpackMut);

impl<T: Element, D: Dimension> AsDlpack for ArrayRef<T, D> {
    #[inline]
    fn as_dlpack(&self) -> Result<TensorView<'_>, Error> {
        // SAFETY: private gaps claim nothing.
        export::as_dlpack(unsafe { lend(self, Gaps::Private) }, "ArrayRef")
    }
}

impl<T: Element, D: Dimension> AsDlpackMut for ArrayRef<T, D> {
    #[inline]
    fn as_dlpack_mut(&mut self) -> Result<TensorViewMut<'_>, Error> {
        // SAFETY: private gaps claim nothing.
        export::as_dlpack_mut(unsafe { lend_mut(self, Gaps::Private) }, "ArrayRef")
    }
}

impl<S: ndarray::RawData<Elem = T>, D, T> Container for ndarray::ArrayBase<S, D, T> {}
