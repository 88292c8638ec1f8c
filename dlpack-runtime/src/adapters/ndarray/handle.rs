//! The owning handles: an imported tensor that is kept alive, and used as an array.

use alloc::vec;
use core::ops::{Deref, DerefMut};
use core::{fmt, mem};

use ndarray::{ArrayRef, ArrayView, ArrayViewMut, Dimension};

use super::export::outgoing;
use super::import::{empty, view, view_mut};
use crate::convert::Container;
use crate::convert::export::{Metadata, Storage, exports};
use crate::convert::import::{Adopt, Fill, Incoming, importable, imports};
use crate::convert::strided::{Gaps, Outgoing, own_shape};
use crate::signature::{Access, Signature};
use crate::tensor::{Allocation, Lender, Link, Loan, Owner};
use crate::{Device, Element, Error, ManagedTensor};

/// Owns a host tensor of any strides, and derefs to an [`ArrayRef`], so it has an array's methods.
///
/// It exports as read-only.
///
/// ```
/// use dlpack_runtime::ndarray::ArrayHandle;
/// use dlpack_runtime::{FromDlpack, IntoDlpack};
/// use ndarray::{Ix2, array, s};
///
/// let tensor = array![[1, 2, 3], [4, 5, 6]].slice_move(s![..;-1, ..;2]).into_dlpack()?;
/// let corners = ArrayHandle::<i32, Ix2>::from_dlpack(tensor)?;
/// assert_eq!(corners.view(), array![[4, 6], [1, 3]]);
/// assert_eq!(corners.sum(), 14);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct ArrayHandle<T: 'static, D> {
    /// Good while `owner` lives, so it is lent only for a borrow of `self`.
    view: ArrayView<'static, T, D>,
    device: Device,
    owner: Owner,
}

/// Owns a writable host tensor, and derefs to a mutable [`ArrayRef`].
///
/// Unlike a [`BufferMut`](crate::BufferMut), it takes a layout with gaps. Elements must not overlap.
///
/// ```
/// use dlpack_runtime::ndarray::ArrayHandleMut;
/// use dlpack_runtime::{FromDlpack, IntoDlpack};
/// use ndarray::{Ix1, array};
///
/// let mut samples = ArrayHandleMut::<f32, Ix1>::from_dlpack(vec![1.0_f32, 2.0].into_dlpack()?)?;
/// samples.mapv_inplace(|sample| sample * 2.0);
/// assert_eq!(samples.view(), array![2.0, 4.0]);
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
pub struct ArrayHandleMut<T: 'static, D> {
    /// Good while `owner` lives, so it is lent only for a borrow of `self`.
    view: ArrayViewMut<'static, T, D>,
    device: Device,
    owner: Owner,
}

/// What a handle holds once its memory has gone: no elements, or at rank 0 a zero of its own.
fn vacant<T: Element, D: Dimension>(rank: usize) -> (ArrayViewMut<'static, T, D>, Owner) {
    if rank != 0 {
        return (empty(rank), Owner::NONE);
    }
    let (allocation, zero) = Allocation::from_vec(vec![T::zeroed()]);
    // SAFETY: the one element is valid and unshared, and the handle keeps its owner beside the view.
    let view = unsafe { ArrayViewMut::from_shape_ptr(D::zeros(0), zero.as_ptr().cast()) };
    (view, Owner::heap(allocation))
}

fn freeze<T, D: Dimension>(view: ArrayViewMut<'_, T, D>) -> ArrayView<'_, T, D> {
    // SAFETY: the mutable view is given up, so its elements are frozen for the rest of its life.
    unsafe { view.raw_view().deref_into_view() }
}

macro_rules! handle {
    ($Handle:ident, $name:literal, $access:ident, $view:ident, $from_mut:expr) => {
        impl<T, D: Dimension> Deref for $Handle<T, D> {
            type Target = ArrayRef<T, D>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                &self.view
            }
        }

        impl<T: fmt::Debug, D: Dimension> fmt::Debug for $Handle<T, D> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.view.fmt(f)
            }
        }

        impl<T: Element, D: Dimension> Lender for $Handle<T, D> {
            fn owner(&self) -> &Owner {
                &self.owner
            }

            fn vacate(&mut self) -> Owner {
                let (view, owner) = vacant(self.view.ndim());
                self.view = $from_mut(view);
                mem::replace(&mut self.owner, owner)
            }
        }

        #[diagnostic::do_not_recommend]
        impl<T: Element, D: Dimension + 'static> Storage for $Handle<T, D> {
            const SIGNATURE: &'static Signature = &Signature { adopts: true, ..Signature::array::<T>(D::NDIM, Access::$access) };

            #[inline]
            fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                let array = exported(self, self.device, outer);
                // SAFETY: the owner keeps the span alive, and writing to it takes `&mut self`.
                outer.apply_to(unsafe { array.lend(false, Link::Shared(&self.owner)) }?)
            }

            #[inline]
            fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                // A copy of the view's parts, because the link borrows all of `self`.
                let parts = self.view.raw_view();
                let (shape, strides) = (parts.shape(), parts.strides());
                let Outgoing { first, device, gaps, .. } = exported(self, self.device, outer);
                let array = Outgoing { first, shape, strides, device, gaps };
                let writable = matches!(Access::$access, Access::Writable);
                // SAFETY: the tensor's promises hold while its owner lives, here or vacated. A
                // writable handle has upgraded its claim, and its view has the tensor's own pointer.
                outer.apply_to(unsafe { array.lend(writable, Link::Exclusive(self)) }?)
            }
        }

        importable!([T: Element, D: Dimension + 'static] $Handle<T, D>;);

        #[diagnostic::do_not_recommend]
        impl<T: Element, D: Dimension + 'static> Adopt<ManagedTensor> for $Handle<T, D> {
            #[inline]
            fn adopt(source: &mut Incoming<ManagedTensor>, fill: Fill) -> Result<Self, Error> {
                own_shape::<T, _>(source, D::NDIM, fill)?;
                let tensor = source.source()?;
                // SAFETY: the owner covers the descriptor, and stays beside the view. A mutable view
                // is used only after the upgrade, which makes the owner exclusive.
                let (view, device) = (unsafe { $view(tensor.descriptor()) }?, tensor.device());
                if matches!(Access::$access, Access::Writable) {
                    tensor.owner().upgrade()?;
                }
                Ok(Self { view, device, owner: source.take_owner()? })
            }

            fn give_back(&mut self, source: &mut Incoming<ManagedTensor>) {
                source.accept(self.vacate());
            }
        }

        imports!([T: Element, D: Dimension + 'static] $Handle<T, D>, ManagedTensor, $name);
    };
}

handle!(ArrayHandle, "ArrayHandle", ReadOnly, view, freeze);
handle!(ArrayHandleMut, "ArrayHandleMut", Writable, view_mut, core::convert::identity);
exports!([T: Element, D: Dimension + 'static] ArrayHandle<T, D>, "ArrayHandle": IntoDlpack, AsDlpack);
exports!([T: Element, D: Dimension + 'static] ArrayHandleMut<T, D>, "ArrayHandleMut": IntoDlpack, AsDlpack, AsDlpackMut);

impl<T, D: Dimension> DerefMut for ArrayHandleMut<T, D> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.view
    }
}

/// A handle exports as CPU memory, unless the type around it asks for the device that pinned it.
#[inline]
fn exported<'a, T, D: Dimension>(
    array: &'a ArrayRef<T, D>,
    stored: Device,
    outer: &Metadata<'_>,
) -> Outgoing<'a, T> {
    let asked = outer.device == Some(stored) || outer.signature.device == Some(stored.kind());
    Outgoing { device: if asked { stored } else { Device::CPU }, ..outgoing(array, Gaps::Frozen) }
}

impl<T, D> Container for ArrayHandle<T, D> {}
impl<T, D> Container for ArrayHandleMut<T, D> {}
