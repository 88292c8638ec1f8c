//! Owned values as tensors.

use alloc::string::ToString;

use ort::value::{DynTensorValueType, TensorElementType, TensorValueTypeMarker, Value};

use crate::convert::Container;
use crate::convert::export::{Metadata, Storage, exports};
use crate::error::{Remedy, error};
use crate::signature::{Access, Signature};
use crate::tensor::{Address, Descriptor, Link, Loan};
use crate::value::Layout;
use crate::{DataType, Device, Error, ffi};

fn dtype(element: TensorElementType) -> Result<DataType, Error> {
    Ok(match element {
        TensorElementType::Bool => DataType::BOOL,
        TensorElementType::Int2 => DataType::new(ffi::kDLInt, 2, 1),
        TensorElementType::Int4 => DataType::new(ffi::kDLInt, 4, 1),
        TensorElementType::Int8 => DataType::I8,
        TensorElementType::Int16 => DataType::I16,
        TensorElementType::Int32 => DataType::I32,
        TensorElementType::Int64 => DataType::I64,
        TensorElementType::Uint2 => DataType::new(ffi::kDLUInt, 2, 1),
        TensorElementType::Uint4 => DataType::new(ffi::kDLUInt, 4, 1),
        TensorElementType::Uint8 => DataType::U8,
        TensorElementType::Uint16 => DataType::U16,
        TensorElementType::Uint32 => DataType::U32,
        TensorElementType::Uint64 => DataType::U64,
        TensorElementType::Float16 => DataType::F16,
        TensorElementType::Bfloat16 => DataType::BF16,
        TensorElementType::Float32 => DataType::F32,
        TensorElementType::Float64 => DataType::F64,
        TensorElementType::Complex64 => DataType::COMPLEX64,
        TensorElementType::Complex128 => DataType::COMPLEX128,
        TensorElementType::Float8E4M3FN => DataType::F8_E4M3FN,
        TensorElementType::Float8E4M3FNUZ => DataType::F8_E4M3FNUZ,
        TensorElementType::Float8E5M2 => DataType::F8_E5M2,
        TensorElementType::Float8E5M2FNUZ => DataType::F8_E5M2FNUZ,
        TensorElementType::Float8E8M0 => DataType::F8_E8M0FNU,
        TensorElementType::Float4E2M1 => DataType::F4_E2M1FN,
        _ => return Err(error!(DataType, "expected numbers or booleans, got {element:?}")),
    })
}

/// The read-only tensor that a value holds, which is always contiguous.
fn describe<K: TensorValueTypeMarker + ?Sized>(value: &Value<K>) -> Result<Descriptor, Error> {
    let tensor = value.view().into_dyn().downcast::<DynTensorValueType>().map_err(|_| {
        let kind = value.dtype().to_string();
        error!(
            DataType,
            remedy = Remedy::in_rust("export each tensor in it"),
            "expected a tensor, got {kind}"
        )
    })?;
    let (dtype, info) = (dtype(*tensor.data_type())?, tensor.memory_info());
    let device = Device::try_from(info)?;
    // ort zeroes a new value only if it knows that the host can reach it.
    if device.is_host() && !info.is_cpu_accessible() {
        return Err(error!(
            Device,
            remedy = Remedy::in_rust("enable its feature `api-23`"),
            "expected memory that ort knows to be on the host, got {device}"
        ));
    }
    let first = Address::at(tensor.data_ptr().cast_mut().cast());
    Descriptor::new(first, device, dtype, Layout::row_major(tensor.shape())?)
}

#[diagnostic::do_not_recommend]
impl<K: TensorValueTypeMarker + ?Sized> Storage for Value<K> {
    const SIGNATURE: &'static Signature =
        &Signature { access: Access::Writable, adopts: false, ..Signature::UNKNOWN };

    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        let tensor = describe(self)?;
        // SAFETY: ort lends these elements as `&[T]` for a borrow of the value, and this rests on the
        // same promise. The manual lists the cases in which ort breaks it.
        outer.apply_to(unsafe { Loan::new(tensor, Link::None) })
    }

    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        let mut tensor = describe(self)?;
        // SAFETY: ort lends these elements as `&mut [T]` for an exclusive borrow of the value.
        unsafe { tensor.set_writable(true) };
        let is_bool = tensor.dtype() == DataType::BOOL && tensor.device().is_host();
        // SAFETY: as in `lend`, and the borrow is exclusive.
        let mut loan = unsafe { Loan::new(tensor, Link::None) };
        if is_bool {
            // SAFETY: the tensor is on the host and writable, and has no gaps.
            unsafe { loan.mark_bools() };
        }
        outer.apply_to(loan)
    }
}

exports!([K: TensorValueTypeMarker + ?Sized] Value<K>, "an ort Value": IntoDlpack, AsDlpack, AsDlpackMut);

impl<K: ort::value::ValueTypeMarker + ?Sized> Container for Value<K> {}
impl<K: ort::value::ValueTypeMarker + ?Sized> Container for ort::value::ValueRef<'_, K> {}
