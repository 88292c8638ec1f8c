//! The device slices as storage, both ways.

use super::export::{Metadata, Storage, exports};
use super::import::{Adopt, Fill, Incoming, importable, imports};
use crate::error::Error;
use crate::signature::{Access, Signature};
use crate::storage::{DeviceSlice, DeviceSliceMut};
use crate::tensor::{Loan, TensorView, TensorViewMut};
use crate::value::Element;

#[diagnostic::do_not_recommend]
impl<T: Element> Storage for DeviceSlice<'_, T> {
    const SIGNATURE: &'static Signature =
        &Signature { host_only: false, ..Signature::flat::<T>(Access::ReadOnly) };

    #[inline]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(self.into_region())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Element> Storage for DeviceSliceMut<'_, T> {
    const SIGNATURE: &'static Signature =
        &Signature { host_only: false, ..Signature::flat::<T>(Access::Writable) };

    #[inline]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(self.as_shared().into_region())
    }

    #[inline]
    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.lay_out(self.reborrow().into_region())
    }
}

exports!([T: Element] DeviceSlice<'_, T>, "DeviceSlice": AsDlpack);
exports!([T: Element] DeviceSliceMut<'_, T>, "DeviceSliceMut": AsDlpack, AsDlpackMut);

importable! {
    [T: Element] DeviceSlice<'_, T>;
    [T: Element] DeviceSliceMut<'_, T>;
}

#[diagnostic::do_not_recommend]
impl<'a, 'v: 'a, T: Element> Adopt<TensorView<'v>> for DeviceSlice<'a, T> {
    #[inline]
    fn adopt(source: &mut Incoming<TensorView<'v>>, fill: Fill) -> Result<Self, Error> {
        Self::of_view(source.source()?, fill.as_bytes)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, T: Element> Adopt<TensorViewMut<'a>> for DeviceSliceMut<'a, T> {
    #[inline]
    fn adopt(source: &mut Incoming<TensorViewMut<'a>>, fill: Fill) -> Result<Self, Error> {
        // SAFETY: on success the next line takes the view's borrow.
        let slice = unsafe { Self::of_view(source.source()?, fill.as_bytes) }?;
        source.take_borrow();
        Ok(slice)
    }

    fn give_back(&mut self, source: &mut Incoming<TensorViewMut<'a>>) {
        // SAFETY: `give_up` ends an exclusive borrow for all of `'a`, and tests that it is the span's.
        unsafe { source.return_borrow(|view| self.give_up(view)) };
    }
}

imports!(['a, T: Element] DeviceSlice<'a, T>, TensorView<'a>, "DeviceSlice");
imports!(['a, T: Element] DeviceSliceMut<'a, T>, TensorViewMut<'a>, "DeviceSliceMut");
