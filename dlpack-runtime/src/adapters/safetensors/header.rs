//! A checkpoint's header: where each tensor lies in the file, and its dtype and shape.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use safetensors::tensor::{Dtype, Metadata};

use crate::error::error;
use crate::value::{Layout, too_large};
use crate::{DataType, Error};

/// The format's own limit.
const MAX_HEADER_BYTES: u64 = 100_000_000;

pub(super) struct Header {
    pub(super) tensors: Metadata,
    pub(super) names: Vec<String>,
    /// The part of the file after the header.
    data: Range<usize>,
}

impl Header {
    /// Reads nothing past the header.
    ///
    /// `SafeTensors::read_metadata` is not used, because it overflows on offsets near `usize::MAX`.
    pub(super) fn read(file: &[u8]) -> Result<Self, Error> {
        Self::parse(file).map_err(|error| error.during("read", "the checkpoint"))
    }

    fn parse(file: &[u8]) -> Result<Self, Error> {
        let truncated = |part: &str, expected: u64, got: usize| {
            error!(
                Malformed,
                "expected {expected} bytes of {part}, got {got}: the file is truncated"
            )
        };
        let (len, rest) =
            file.split_first_chunk().ok_or_else(|| truncated("length", 8, file.len()))?;
        let len = u64::from_le_bytes(*len);
        if len > MAX_HEADER_BYTES {
            return Err(error!(
                Malformed,
                "expected a header of at most {MAX_HEADER_BYTES} bytes, got {len}: the file is corrupt, or is not safetensors"
            ));
        }
        let (json, data) = rest
            .split_at_checked(len as usize)
            .ok_or_else(|| truncated("header", len, rest.len()))?;
        let tensors: Metadata = serde_json::from_slice(json)
            .map_err(|cause| error!(Malformed, "the header is corrupt or unsupported: {cause}"))?;
        match (tensors.data_len(), data.len()) {
            (expected, got) if expected > got => Err(truncated("tensors", expected as u64, got)),
            (expected, got) if expected < got => Err(error!(
                Malformed,
                "expected {expected} bytes of tensors, got {got}: the file has trailing bytes"
            )),
            (_, got) => Ok(Self {
                names: tensors.offset_keys(),
                tensors,
                data: file.len() - got..file.len(),
            }),
        }
    }

    /// The offset, dtype and contiguous layout of a tensor, which is proved to lie inside the file.
    pub(super) fn locate(&self, name: &str) -> Result<(usize, DataType, Layout), Error> {
        let info = self.tensors.info(name).ok_or_else(|| {
            error!(Unsupported, "expected the name of a tensor in the checkpoint, got {name:?}")
        })?;
        let dtype = dtype(info.dtype).ok_or_else(|| {
            error!(
                DataType,
                "the tensor {name:?} is {}, which has no DLPack dtype here", info.dtype
            )
        })?;
        let shape = info.shape.iter().map(|&size| i64::try_from(size).map_err(|_| too_large()));
        let layout = Layout::row_major(&shape.collect::<Result<Vec<_>, _>>()?)?;
        let start = info.data_offsets.0;
        let end = dtype.size_of(layout.count()).and_then(|bytes| bytes.checked_add(start));
        end.filter(|&end| end <= self.data.len()).ok_or_else(too_large)?;
        Ok((self.data.start + start, dtype, layout))
    }
}

fn dtype(dtype: Dtype) -> Option<DataType> {
    Some(match dtype {
        // The file is little-endian, and DLPack is native.
        _ if cfg!(target_endian = "big") && dtype.bitsize() > 8 => return None,
        Dtype::BOOL => DataType::BOOL,
        Dtype::I8 => DataType::I8,
        Dtype::I16 => DataType::I16,
        Dtype::I32 => DataType::I32,
        Dtype::I64 => DataType::I64,
        Dtype::U8 => DataType::U8,
        Dtype::U16 => DataType::U16,
        Dtype::U32 => DataType::U32,
        Dtype::U64 => DataType::U64,
        Dtype::F16 => DataType::F16,
        Dtype::BF16 => DataType::BF16,
        Dtype::F32 => DataType::F32,
        Dtype::F64 => DataType::F64,
        Dtype::C64 => DataType::COMPLEX64,
        Dtype::F8_E4M3 => DataType::F8_E4M3FN,
        Dtype::F8_E4M3FNUZ => DataType::F8_E4M3FNUZ,
        Dtype::F8_E5M2 => DataType::F8_E5M2,
        Dtype::F8_E5M2FNUZ => DataType::F8_E5M2FNUZ,
        Dtype::F8_E8M0 => DataType::F8_E8M0FNU,
        Dtype::F6_E2M3 => DataType::F6_E2M3FN,
        Dtype::F6_E3M2 => DataType::F6_E3M2FN,
        Dtype::F4 => DataType::F4_E2M1FN,
        _ => return None,
    })
}
