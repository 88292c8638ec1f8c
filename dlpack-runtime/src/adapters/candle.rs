//! candle's CPU tensors, by explicit copy, or lent to a closure.
//!
//! They cannot be shared for longer: any clone of a `Tensor` can rewrite or free the storage in safe
//! code, and candle has no test for a sole owner. In the other direction it keeps its elements only
//! in a `Vec`. A `Tensor` also serves as the `data, copy` field of an import.
//!
//! ```
//! use candle_core::{Device, Tensor};
//! use dlpack_runtime::candle::{copy_from_dlpack, copy_to_dlpack, with_view};
//!
//! let weights = Tensor::new(&[[1_f32, 2.0], [3.0, 4.0]], &Device::Cpu)?.t()?;
//! assert_eq!(with_view(&weights, |view| view.strides().to_vec())?, [1, 2]);
//!
//! let tensor = copy_to_dlpack(&weights)?;
//! assert_eq!(tensor.view().as_slice::<f32>()?, [1.0, 3.0, 2.0, 4.0]);
//! assert_eq!(copy_from_dlpack(tensor.view())?.to_vec2::<f32>()?, weights.to_vec2::<f32>()?);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use alloc::vec::Vec;

use candle_core::{CpuStorage, DType, Device, Storage, Tensor, WithDType};
use half::{bf16, f16};

use crate::convert::export::{self, Metadata};
use crate::convert::import::{self, CopyIn, Fill, Importable, Incoming};
use crate::element::F8E4M3Fn;
use crate::error::{Remedy, error};
use crate::signature::Signature;
use crate::tensor::{Loan, Region};
use crate::{DataType, Element, Error, ManagedTensor, Source, TensorView};

const NAME: &str = "a candle Tensor";

/// Lends a CPU tensor to `call` with no copy, whatever its strides, and holds its read lock meanwhile.
///
/// A write to the same storage waits for the lock, so one made inside `call` never returns.
///
/// # Errors
///
/// If the tensor is not on the CPU, or has one of the dtypes that candle only holds as raw bytes.
pub fn with_view<R>(tensor: &Tensor, call: impl FnOnce(TensorView<'_>) -> R) -> Result<R, Error> {
    let (storage, layout) = tensor.storage_and_layout();
    Ok(call(export::as_dlpack(lend(tensor, &storage, layout), NAME)?))
}

/// Copies a CPU tensor into one that is writable, contiguous and aligned to 256 bytes.
///
/// # Errors
///
/// As for [`with_view`], or if the copy is too large to allocate.
pub fn copy_to_dlpack(tensor: &Tensor) -> Result<ManagedTensor, Error> {
    with_view(tensor, |view| view.copy()).and_then(|copy| copy).map_err(|e| e.during("copy", NAME))
}

/// Copies a host tensor of any strides or alignment into a contiguous one on candle's CPU.
///
/// # Errors
///
/// If the tensor is not on the host, candle lacks its dtype, or the copy is too large to allocate.
pub fn copy_from_dlpack(view: TensorView<'_>) -> Result<Tensor, Error> {
    import::from_dlpack(view, NAME, <Tensor as Importable>::SIGNATURE, |source, _| {
        Tensor::copy_in(source, Fill::COPY)
    })
}

fn lend<'a>(
    tensor: &Tensor,
    storage: &'a Storage,
    layout: &candle_core::Layout,
) -> Result<Loan<'a>, Error> {
    let Storage::Cpu(storage) = storage else {
        let device = tensor.device().location();
        return Err(error!(
            Device,
            remedy = Remedy::in_rust("move it"),
            "expected a tensor on the CPU, got one on {device:?}"
        ));
    };
    let elements = match storage {
        CpuStorage::U8(elements) => Region::shared(elements),
        CpuStorage::U32(elements) => Region::shared(elements),
        CpuStorage::I16(elements) => Region::shared(elements),
        CpuStorage::I32(elements) => Region::shared(elements),
        CpuStorage::I64(elements) => Region::shared(elements),
        CpuStorage::BF16(elements) => Region::shared(elements),
        CpuStorage::F16(elements) => Region::shared(elements),
        CpuStorage::F32(elements) => Region::shared(elements),
        CpuStorage::F64(elements) => Region::shared(elements),
        CpuStorage::F8E4M3(elements) => {
            let start = elements.as_ptr().cast::<F8E4M3Fn>();
            // SAFETY: candle's type is a transparent `u8`, as ours is, so the slices are alike.
            Region::shared(unsafe { core::slice::from_raw_parts(start, elements.len()) })
        }
        _ => {
            let dtype = tensor.dtype();
            return Err(error!(
                DataType,
                "expected a dtype that candle computes with, got {dtype:?}"
            ));
        }
    };
    // The layout is proved to lie inside the storage, so a value that wraps is refused.
    let signed = |values: &[usize]| Vec::from_iter(values.iter().map(|&value| value as i64));
    let (shape, strides) = (signed(layout.dims()), signed(layout.stride()));
    let offset = Some(layout.start_offset() as i64);
    Metadata { shape: Some(&shape), strides: Some(&strides), offset, ..Metadata::NONE }
        .lay_out(elements)
}

#[diagnostic::do_not_recommend]
impl Importable for Tensor {
    const SIGNATURE: &'static Signature =
        &Signature { host_only: true, adopts: false, gives_back: true, ..Signature::UNKNOWN };
}

#[diagnostic::do_not_recommend]
impl<S: Source> CopyIn<S> for Tensor {
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        fn copy<T: Element + WithDType, S: Source>(
            source: &mut Incoming<S>,
            shape: &[usize],
            fill: Fill,
        ) -> Result<candle_core::Result<Tensor>, Error> {
            Ok(Tensor::from_vec(Vec::<T>::copy_in(source, fill)?, shape, &Device::Cpu))
        }

        let tensor = source.descriptor()?;
        let shape = Vec::from_iter(tensor.layout().shape().iter().map(|&size| size as usize));
        let copy = match tensor.dtype() {
            DataType::U8 => copy::<u8, S>(source, &shape, fill)?,
            DataType::U32 => copy::<u32, S>(source, &shape, fill)?,
            DataType::I16 => copy::<i16, S>(source, &shape, fill)?,
            DataType::I32 => copy::<i32, S>(source, &shape, fill)?,
            DataType::I64 => copy::<i64, S>(source, &shape, fill)?,
            DataType::BF16 => copy::<bf16, S>(source, &shape, fill)?,
            DataType::F16 => copy::<f16, S>(source, &shape, fill)?,
            DataType::F32 => copy::<f32, S>(source, &shape, fill)?,
            DataType::F64 => copy::<f64, S>(source, &shape, fill)?,
            DataType::F8_E4M3FN => {
                let elements = Vec::<F8E4M3Fn>::copy_in(source, fill)?;
                let bytes = bytemuck::cast_slice(&elements);
                Self::from_raw_buffer(bytes, DType::F8E4M3, &shape, &Device::Cpu)
            }
            dtype => {
                return Err(error!(
                    DataType,
                    "expected a dtype that candle computes with, got {dtype}: convert it first"
                ));
            }
        };
        copy.map_err(|cause| error!(Unsupported, "{cause}"))
    }
}
