//! Draws a header from the fuzzer's bytes. Any field can take any value, but usual ones are likely.

use dlpack_runtime::ffi::{self, DLDataTypeCode, DLDeviceType, DLPackVersion, DLTensor};
use dlpack_runtime::{DataType, Device};
use libfuzzer_sys::arbitrary::{Result, Unstructured};

use crate::{number, numbers, rarely, unusual};

#[derive(Clone, Debug)]
pub struct Header {
    /// With the flags. A legacy tensor has neither.
    pub version: Option<(DLPackVersion, u64)>,
    pub data: Data,
    pub byte_offset: u64,
    pub device: Device,
    pub dtype: DataType,
    pub ndim: i32,
    /// `None` is a null pointer. Where `ndim` is out of range the lists are empty.
    pub shape: Option<Vec<i64>>,
    pub strides: Option<Vec<i64>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Data {
    /// An allocation that just holds the tensor, after `skew` bytes that spoil its alignment.
    Real { skew: usize, seed: u8 },
    /// Any address, null included, with no memory behind it.
    Address(usize),
}

const DTYPES: [DataType; 10] = [
    DataType::F32,
    DataType::U8,
    DataType::BOOL,
    DataType::I16,
    DataType::I64,
    DataType::BF16,
    DataType::F64,
    DataType::COMPLEX128,
    DataType::F4_E2M1FN,
    DataType::F6_E2M3FN,
];

impl Header {
    /// It is likely to have the `usual` sizes, if there are any.
    pub fn draw(input: &mut Unstructured<'_>, usual: Option<&[i64]>) -> Result<Self> {
        let major = unusual(input, Unstructured::arbitrary)?.unwrap_or(1);
        let version = DLPackVersion { major, minor: input.arbitrary::<u8>()?.into() };
        let flags = unusual(input, Unstructured::arbitrary)?.unwrap_or(0);
        let real = Data::Real {
            skew: unusual(input, |input| input.int_in_range(0..=32))?.unwrap_or(0),
            seed: input.arbitrary()?,
        };
        let device = unusual(input, |input| {
            Ok(Device::new(DLDeviceType(number(input)? as i32), number(input)? as i32))
        })?;
        let dtype = unusual(input, |input| {
            let (code, bits) = input.arbitrary()?;
            Ok(DataType::new(DLDataTypeCode(code), bits, number(input)? as u16))
        })?;
        let (ndim, shape) = match usual {
            Some(sizes) if !rarely(input)? => (sizes.len() as i32, sizes.to_vec()),
            _ => {
                let ndim = unusual(input, number)?.unwrap_or(input.int_in_range(0..=6)?) as i32;
                (ndim, numbers(input, if (0..=64).contains(&ndim) { ndim as usize } else { 0 })?)
            }
        };
        let strides = match input.int_in_range(0..=3)? {
            0 => None,
            1 => Some(numbers(input, shape.len())?),
            _ => Some(nearly_packed(input, &shape)?),
        };
        Ok(Self {
            version: (!rarely(input)?).then_some((version, flags)),
            data: unusual(input, number)?.map_or(real, |address| Data::Address(address as usize)),
            byte_offset: unusual(input, number)?.unwrap_or(0) as u64,
            device: device.unwrap_or(Device::CPU),
            dtype: dtype.unwrap_or(*input.choose(&DTYPES)?),
            ndim,
            shape: (!rarely(input)?).then_some(shape),
            strides,
        })
    }

    /// The C header, which points to this one's lists.
    pub fn raw(&mut self, data: *mut u8) -> DLTensor {
        let [shape, strides] = [&mut self.shape, &mut self.strides]
            .map(|list| list.as_mut().map_or(std::ptr::null_mut(), Vec::as_mut_ptr));
        DLTensor {
            data: data.cast(),
            device: self.device.into(),
            ndim: self.ndim,
            dtype: self.dtype.into(),
            shape,
            strides,
            byte_offset: self.byte_offset,
        }
    }

    pub fn sizes(&self) -> &[i64] {
        self.shape.as_deref().unwrap_or_default()
    }

    pub fn is_read_only(&self) -> bool {
        self.version.is_none() || self.has_flag(ffi::DLPACK_FLAG_BITMASK_READ_ONLY)
    }

    pub fn is_padded(&self) -> bool {
        self.dtype.bits() < 8 && self.has_flag(ffi::DLPACK_FLAG_BITMASK_IS_SUBBYTE_TYPE_PADDED)
    }

    fn has_flag(&self, flag: u64) -> bool {
        self.version.is_some_and(|(_, flags)| flags & flag != 0)
    }
}

/// The strides of a contiguous array after some transposing, slicing, flipping and broadcasting.
fn nearly_packed(input: &mut Unstructured<'_>, shape: &[i64]) -> Result<Vec<i64>> {
    let mut axes: Vec<_> = (0..shape.len()).rev().collect();
    let (mut strides, mut packed) = (vec![0; shape.len()], 1_i64);
    while !axes.is_empty() {
        let k = axes.remove(input.choose_index(axes.len())?);
        let step = *input.choose(&[1, 1, 1, 1, 1, -1, 2, 0])?;
        strides[k] = packed.wrapping_mul(step);
        packed = packed.wrapping_mul(shape[k]).wrapping_mul(step.abs().max(1));
    }
    Ok(strides)
}
