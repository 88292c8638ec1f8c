//! Matrices and views as tensors.

use nalgebra::{
    ArrayStorage, Const, Dim, Matrix, MatrixView, MatrixViewMut, RawStorage, RawStorageMut,
    VecStorage,
};

use super::is_vector;
use crate::convert::Container;
use crate::convert::export::{Metadata, Storage, exports};
use crate::convert::strided::{Gaps, Outgoing};
use crate::signature::{Access, Signature};
use crate::tensor::{Link, Loan, Region};
use crate::{Device, Element, Error};

pub(super) type Inline<T, const R: usize, const C: usize> =
    Matrix<T, Const<R>, Const<C>, ArrayStorage<T, R, C>>;
pub(super) type OnHeap<T, R, C> = Matrix<T, R, C, VecStorage<T, R, C>>;

fn rank<C: Dim>() -> usize {
    if is_vector::<C>() { 1 } else { 2 }
}

/// Lays a column-major matrix over its elements.
#[inline]
fn lay_out<'a, C: Dim>(
    outer: &Metadata<'_>,
    (rows, columns): (usize, usize),
    elements: Region<'a>,
) -> Result<Loan<'a>, Error> {
    const COLUMNS: &Signature = &Signature::UNKNOWN.column_major();
    let shape = [rows as i64, columns as i64];
    let own = Metadata { shape: Some(&shape[..rank::<C>()]), ..outer.inner(COLUMNS) };
    outer.constrain(own.lay_out(elements)?)
}

macro_rules! owned {
    ([$($generics:tt)*] $type:ty, $columns:ty $(, $($bound:tt)*)?) => {
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Storage for $type $(where $($bound)*)? {
            const SIGNATURE: &'static Signature = &Signature::array::<T>(None, Access::Writable);

            #[inline]
            fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                lay_out::<$columns>(outer, self.shape(), Region::shared(self.data.as_slice()))
            }

            #[inline]
            fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                lay_out::<$columns>(outer, self.shape(), Region::exclusive(self.data.as_mut_slice()))
            }
        }
    };
}

owned!([T: Element, const R: usize, const C: usize] Inline<T, R, C>, Const<C>);
owned!([T: Element, R: Dim, C: Dim] OnHeap<T, R, C>, C, VecStorage<T, R, C>: RawStorage<T, R, C>);

/// # Safety
///
/// `first` is the pointer of `view`, whose elements are borrowed for `'a`: exclusively if `writable`.
#[inline]
unsafe fn lend_view<'a, T: Element, R: Dim, C: Dim, S: RawStorage<T, R, C>>(
    view: &Matrix<T, R, C, S>,
    first: *const T,
    writable: bool,
) -> Result<Loan<'a>, Error> {
    let ((rows, columns), (down, across)) = (view.shape(), view.strides());
    let array = Outgoing {
        first,
        shape: &[rows, columns][..rank::<C>()],
        strides: &[down as isize, across as isize],
        device: Device::CPU,
        gaps: Gaps::Private,
    };
    // SAFETY: the caller vouches for the elements, and private gaps claim nothing.
    unsafe { array.lend(writable, Link::None) }
}

#[diagnostic::do_not_recommend]
impl<T: Element, R: Dim, C: Dim, RS: Dim, CS: Dim> Storage for MatrixView<'_, T, R, C, RS, CS> {
    const SIGNATURE: &'static Signature = &Signature::array::<T>(None, Access::ReadOnly);

    #[inline]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        // SAFETY: the view is borrowed for `'a`.
        outer.apply_to(unsafe { lend_view(self, self.data.ptr(), false) }?)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element, R: Dim, C: Dim, RS: Dim, CS: Dim> Storage for MatrixViewMut<'_, T, R, C, RS, CS> {
    const SIGNATURE: &'static Signature = &Signature::array::<T>(None, Access::Writable);

    #[inline]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        // SAFETY: the view is borrowed for `'a`.
        outer.apply_to(unsafe { lend_view(self, self.data.ptr(), false) }?)
    }

    #[inline]
    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        let first = self.data.ptr_mut();
        // SAFETY: the view is borrowed exclusively for `'a`.
        outer.apply_to(unsafe { lend_view(self, first, true) }?)
    }
}

exports!([T: Element, R: Dim, C: Dim, S] Matrix<T, R, C, S>, "Matrix": IntoDlpack, AsDlpack, AsDlpackMut);

impl<T, R, C, S> Container for Matrix<T, R, C, S> {}
