//! The standard containers, the buffers and the tensor types as exports.

use alloc::borrow::Cow;
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::{AsDlpack, AsDlpackMut, IntoDlpack, Metadata, Overrides, Storage, exports};
use crate::error::{Error, Rejected};
use crate::signature::{Access, Signature};
use crate::storage::{Buffer, BufferMut, DeviceBuffer};
use crate::tensor::{Loan, ManagedTensor, Region, TensorView, TensorViewMut};
use crate::value::Element;

/// Flat storage: its signature, its shared region and, if it can be written, its exclusive one.
macro_rules! flat {
    ($([$($generics:tt)*] $type:ty = $signature:expr, $region:path $(, $region_mut:path)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<$($generics)*> Storage for $type {
            const SIGNATURE: &'static Signature = &$signature;

            #[cfg_attr(not(debug_assertions), inline(always))]
            fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                outer.lay_out($region(self))
            }

            $(#[cfg_attr(not(debug_assertions), inline(always))]
            fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                outer.lay_out($region_mut(self))
            })?
        }
    )*};
}

flat! {
    [T: Element] Vec<T> = Signature::flat::<T>(Access::Writable), Region::shared::<T>, Region::exclusive::<T>;
    [T: Element] Box<[T]> = Signature::flat::<T>(Access::Writable), Region::shared::<T>, Region::exclusive::<T>;
    [T: Element] &mut [T] = Signature::flat::<T>(Access::Writable), Region::shared::<T>, Region::exclusive::<T>;
    [T: Element, const N: usize] [T; N] = inline::<T>(N), Region::shared::<T>, Region::exclusive::<T>;
    [T: Element, const N: usize] Box<[T; N]> = inline::<T>(N), boxed, boxed_mut;
    [T: Element] &[T] = Signature::flat::<T>(Access::ReadOnly), Region::shared::<T>;
    [T: Element] Arc<[T]> = Signature::flat::<T>(Access::ReadOnly), Region::shared::<T>;
    [T: Element] Rc<[T]> = Signature::flat::<T>(Access::ReadOnly), Region::shared::<T>;
    [T: Element] Rc<Vec<T>> = Signature::flat::<T>(Access::ReadOnly), Region::shared::<T>;
    [T: Element] Cow<'_, [T]> = Signature::flat::<T>(Access::ReadOnly), Region::shared::<T>;
    [T: Element] Buffer<T> = Signature { adopts: true, ..Signature::flat::<T>(Access::Either) }, Buffer::region, Buffer::region_mut;
    [T: Element] BufferMut<T> = Signature { adopts: true, ..Signature::flat::<T>(Access::Writable) }, BufferMut::region, BufferMut::region_mut;
    [T: Element] DeviceBuffer<T> = Signature { adopts: true, host_only: false, ..Signature::flat::<T>(Access::Either) }, DeviceBuffer::region, DeviceBuffer::region_mut;
}

const fn inline<T: Element>(len: usize) -> Signature {
    Signature { inline_len: Some(len), ..Signature::flat::<T>(Access::Writable) }
}

fn boxed<T: Element, const N: usize>(array: &[T; N]) -> Region<'_> {
    Region::shared(array)
}

fn boxed_mut<T: Element, const N: usize>(array: &mut [T; N]) -> Region<'_> {
    Region::exclusive(array)
}

exports!([T: Element] Vec<T>, "Vec": IntoDlpack, AsDlpack, AsDlpackMut);
exports!([T: Element] Box<[T]>, "Box": IntoDlpack, AsDlpack, AsDlpackMut);
exports!([T: Element] Arc<[T]>, "Arc": IntoDlpack, AsDlpack);
exports!([T: Element] Buffer<T>, "Buffer": IntoDlpack, AsDlpack, AsDlpackMut);
exports!([T: Element] BufferMut<T>, "BufferMut": IntoDlpack, AsDlpack, AsDlpackMut);
exports!([T: Element] DeviceBuffer<T>, "DeviceBuffer": IntoDlpack, AsDlpack, AsDlpackMut);

impl<T: Element> AsDlpack for [T] {
    fn as_dlpack(&self) -> Result<TensorView<'_>, Error> {
        super::as_dlpack(Metadata::NONE.lay_out(Region::shared(self)), "a slice")
    }
}

impl<T: Element> AsDlpackMut for [T] {
    fn as_dlpack_mut(&mut self) -> Result<TensorViewMut<'_>, Error> {
        super::as_dlpack_mut(Metadata::NONE.lay_out(Region::exclusive(self)), "a slice")
    }
}

#[diagnostic::do_not_recommend]
impl Storage for ManagedTensor {
    const SIGNATURE: &'static Signature = &Signature { gives_back: true, ..Signature::UNKNOWN };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.apply_to(self.view().into())
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        outer.apply_to(ManagedTensor::lend(self))
    }
}

exports!([] ManagedTensor, "ManagedTensor": AsDlpack, AsDlpackMut);

impl IntoDlpack for ManagedTensor {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn into_dlpack(self) -> Result<Self, Rejected<Self>> {
        Ok(self)
    }

    fn __into_dlpack_with(self, overrides: &Overrides) -> Result<Self, Rejected<Self>> {
        super::into_dlpack(self, Some(overrides), "ManagedTensor")
    }
}
