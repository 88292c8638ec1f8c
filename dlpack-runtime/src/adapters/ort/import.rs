//! Contiguous tensors as borrowed values.

use core::fmt::Debug;
use core::ptr::NonNull;

use ort::memory::MemoryInfo;
use ort::value::{
    DynTensorRef, PrimitiveTensorElementType, Shape, TensorRef, TensorRefMut,
    TensorValueTypeMarker, ValueRef,
};

use crate::convert::export::{Metadata, Storage, exports};
use crate::convert::import::{Adopt, Fill, Importable, Incoming, imports};
use crate::error::{Remedy, error};
use crate::signature::{Access, Signature};
use crate::tensor::Loan;
use crate::value::ElementType;
use crate::{Device, Element, Error, TensorView};

fn borrow<'a, T: Element + PrimitiveTensorElementType + Debug>(
    view: &TensorView<'a>,
) -> Result<TensorRef<'a, T>, Error> {
    let (tensor, device) = (view.descriptor(), view.device());
    tensor.check_dtype(&ElementType::of::<T>(), false)?;
    if !view.is_contiguous() {
        return Err(tensor.layout_error("a contiguous row-major tensor", Remedy::CONTIGUOUS));
    }
    let (info, first) = if tensor.is_on_host() {
        (MemoryInfo::try_from(Device::CPU)?, view.as_slice::<T>()?.as_ptr().cast_mut())
    } else {
        tensor.check_aligned(&ElementType::of::<T>())?;
        let info = MemoryInfo::try_from(device)?;
        if view.byte_offset() != 0 || info.is_cpu_accessible() {
            return Err(error!(Device, "ONNX Runtime cannot address this memory on {device}"));
        }
        (info, NonNull::new(view.data_ptr().cast()).unwrap_or(NonNull::dangling()).as_ptr())
    };
    // SAFETY: these are contiguous, aligned `T`s on the device of `info`, valid if the host can read
    // them, and frozen for `'a`. The value is made shared before anything can write through it.
    let value = unsafe { TensorRefMut::from_raw(info, first.cast(), Shape::from(view.shape())) };
    value.map(ValueRef::from).map_err(refused)
}

#[cold]
fn refused(cause: ort::Error) -> Error {
    error!(Unsupported, "ONNX Runtime refused the tensor: {cause}")
}

#[diagnostic::do_not_recommend]
impl<K: TensorValueTypeMarker + ?Sized> Storage for ValueRef<'_, K> {
    const SIGNATURE: &'static Signature = &Signature {
        access: Access::ReadOnly,
        adopts: false,
        gives_back: true,
        ..Signature::UNKNOWN
    };

    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        (**self).lend(outer)
    }
}

exports!(['v, K: TensorValueTypeMarker + ?Sized] ValueRef<'v, K>, "an ort ValueRef": AsDlpack);

#[diagnostic::do_not_recommend]
impl<K: TensorValueTypeMarker + ?Sized> Importable for ValueRef<'_, K> {
    const SIGNATURE: &'static Signature = <Self as Storage>::SIGNATURE;
}

#[diagnostic::do_not_recommend]
impl<'a, 'v: 'a, T> Adopt<TensorView<'v>> for TensorRef<'a, T>
where
    T: Element + PrimitiveTensorElementType + Debug,
{
    fn adopt(source: &mut Incoming<TensorView<'v>>, _: Fill) -> Result<Self, Error> {
        borrow(source.source()?)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, 'v: 'a> Adopt<TensorView<'v>> for DynTensorRef<'a> {
    fn adopt(source: &mut Incoming<TensorView<'v>>, _: Fill) -> Result<Self, Error> {
        let (view, dtype) = (source.source()?, source.descriptor()?.dtype());
        macro_rules! borrow_as {
            ($($T:ty),*) => {$(
                if dtype == <$T>::DTYPE {
                    return borrow::<$T>(view)?.into_dyn().downcast().map_err(refused);
                }
            )*};
        }
        borrow_as!(bool, i8, i16, i32, i64, u8, u16, u32, u64, f32, f64);
        #[cfg(feature = "half")]
        borrow_as!(half::f16, half::bf16);
        Err(error!(
            DataType,
            remedy =
                Remedy::new("convert it").or_in_rust("for 16-bit floats enable the feature `half`"),
            "expected a dtype that ort can borrow, got {dtype}"
        ))
    }
}

imports!(['a, T: Element + PrimitiveTensorElementType + Debug] TensorRef<'a, T>, TensorView<'a>, "TensorRef");
imports!(['a] DynTensorRef<'a>, TensorView<'a>, "DynTensorRef");
