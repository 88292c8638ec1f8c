//! Which headers are valid, and where their elements are, in integers too wide to overflow.

use dlpack_runtime::{DataType, Device, ffi};

use crate::header::Header;

#[derive(Debug)]
pub struct Extent {
    pub count: i128,
    pub element_bits: i128,
    pub strides: Vec<i64>,
    pub contiguous: bool,
    /// The bytes from the lowest element to the first, and to the end of the highest.
    pub below: i128,
    pub bytes: i128,
}

impl Extent {
    /// `None` if the header is invalid wherever its data is.
    pub fn of(header: &Header) -> Option<Self> {
        let (sizes, dtype) = (header.sizes(), header.dtype);
        require(header.version.is_none_or(|(version, _)| version.major == 1))?;
        require(i64::from(header.ndim) == sizes.len() as i64)?;
        require(sizes.iter().all(|&size| size >= 0))?;
        require(dtype.bits() != 0 && dtype.lanes() != 0)?;
        require(match dtype.code() {
            ffi::kDLFloat4_e2m1fn => dtype.bits() == 4,
            ffi::kDLFloat6_e2m3fn | ffi::kDLFloat6_e3m2fn => dtype.bits() == 6,
            _ => true,
        })?;

        let product = |sizes: &[i64]| sizes.iter().try_fold(1_i64, |p, &s| p.checked_mul(s.max(1)));
        let count = i128::from(product(sizes)?) * i128::from(!sizes.contains(&0));
        let packed: Vec<_> = (1..=sizes.len()).flat_map(|k| product(&sizes[k..])).collect();
        let strides = header.strides.clone().filter(|_| count != 0).unwrap_or(packed.clone());
        let contiguous = (0..sizes.len()).all(|k| sizes[k] == 1 || strides[k] == packed[k]);

        let reach = |k: usize| i128::from(sizes[k] - 1) * i128::from(strides[k]) * count.min(1);
        let lowest: i128 = (0..sizes.len()).map(|k| reach(k).min(0)).sum();
        let highest: i128 = (0..sizes.len()).map(|k| reach(k).max(0)).sum();
        let span = highest - lowest + count.min(1);
        require(span <= isize::MAX as i128)?;

        let element_bits = i128::from(element_bits(dtype, header.is_padded()));
        require(element_bits % 8 == 0 || contiguous)?;
        let (below, bytes) = (-lowest * element_bits / 8, (span * element_bits + 7) / 8);
        require(bytes <= isize::MAX as i128)?;
        Some(Self { count, element_bits, strides, contiguous, below, bytes })
    }

    /// Whether the tensor lies inside its address space, if it starts from `data`.
    pub fn fits(&self, header: &Header, data: usize) -> bool {
        let (base, floor) = if has_addresses(header.device) { (data as i128, 1) } else { (0, 0) };
        let start = base + i128::from(header.byte_offset) - self.below;
        self.count == 0 || (data != 0 && start >= floor && start + self.bytes <= u64::MAX.into())
    }
}

/// Padding rounds a whole element up to bytes, not each lane.
pub fn element_bits(dtype: DataType, padded: bool) -> i64 {
    let bits = u32::from(dtype.bits()) * u32::from(dtype.lanes());
    bits.next_multiple_of(if padded { 8 } else { 1 }).into()
}

pub fn has_addresses(device: Device) -> bool {
    device.is_host() || [ffi::kDLCUDA, ffi::kDLCUDAManaged, ffi::kDLROCM].contains(&device.kind())
}

/// The distance from the first element to each one, in row-major order.
pub fn offsets(sizes: &[i64], strides: &[i64]) -> Vec<i64> {
    if sizes.contains(&0) {
        return Vec::new();
    }
    sizes.iter().zip(strides).fold(vec![0], |outer, (&size, &stride)| {
        outer.iter().flat_map(|start| (0..size).map(move |i| start + i * stride)).collect()
    })
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The value of an integer from its bytes, or of a `bool` as a cast reads it. `None` for any other dtype.
/// What is too large even for the result saturates.
pub fn integer(dtype: DataType, bytes: &[u8]) -> Option<i128> {
    require(dtype.lanes() == 1 && [8, 16, 32, 64, 128].contains(&dtype.bits()))?;
    let unsigned = bytes.iter().rev().fold(0, |high, &byte| high << 8 | u128::from(byte));
    let spare = 128 - dtype.bits();
    match dtype.code() {
        ffi::kDLInt => Some((unsigned << spare).cast_signed() >> spare),
        ffi::kDLUInt => Some(unsigned.try_into().unwrap_or(i128::MAX)),
        _ => (dtype == DataType::BOOL).then_some((unsigned != 0).into()),
    }
}
