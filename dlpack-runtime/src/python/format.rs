//! The letters by which NumPy and the buffer protocol name element types, and their layouts in
//! bytes.

use core::ffi::{c_int, c_long, c_void};

use crate::error::Error;
use crate::tensor::{Address, Descriptor};
use crate::value::Layout;
use crate::{DataType, Device, ffi};

/// The dtype of a letter, with C's sizes on this platform.
#[inline]
pub(super) fn dtype_of(letter: u8) -> Option<DataType> {
    dtype_with(letter, c_long::BITS)
}

#[inline]
fn dtype_with(letter: u8, long_bits: u32) -> Option<DataType> {
    let code = if letter.is_ascii_lowercase() { ffi::kDLInt } else { ffi::kDLUInt };
    let integer = |bits: u32| DataType::new(code, bits as u8, 1);
    Some(match letter {
        b'?' => DataType::BOOL,
        b'b' | b'B' => integer(8),
        b'h' | b'H' => integer(16),
        b'i' | b'I' => integer(c_int::BITS),
        b'l' | b'L' => integer(long_bits),
        b'q' | b'Q' => integer(64),
        b'n' | b'N' => integer(usize::BITS),
        b'e' => DataType::F16,
        b'f' => DataType::F32,
        b'd' => DataType::F64,
        b'F' => DataType::COMPLEX64,
        b'D' => DataType::COMPLEX128,
        _ => return None,
    })
}

/// The letter that NumPy itself gives a dtype.
#[inline]
pub(super) fn letter_of(dtype: DataType) -> Option<u8> {
    letter_with(dtype, c_long::BITS)
}

/// Of two C types of one size NumPy prefers `long`.
#[inline]
fn letter_with(dtype: DataType, long_bits: u32) -> Option<u8> {
    b"fBdlie?bhHLIqQFD".iter().copied().find(|&letter| dtype_with(letter, long_bits) == Some(dtype))
}

/// The dtype of a buffer's format string, if it is one number in the machine's byte order.
pub(super) fn parse(format: &[u8]) -> Option<DataType> {
    let native: &[u8] = if cfg!(target_endian = "little") { b"=<" } else { b"=>!" };
    let (order, item) = match format {
        [order @ (b'@' | b'^' | b'=' | b'<' | b'>' | b'!'), item @ ..] => (*order, item),
        item => (b'@', item),
    };
    let has_c_sizes = matches!(order, b'@' | b'^');
    let dtype = match item {
        b"Zf" => DataType::COMPLEX64,
        b"Zd" => DataType::COMPLEX128,
        b"c" => DataType::U8,
        b"l" if !has_c_sizes => DataType::I32,
        b"L" if !has_c_sizes => DataType::U32,
        &[letter] => dtype_of(letter)?,
        _ => return None,
    };
    (has_c_sizes || native.contains(&order) || dtype.bits() == 8).then_some(dtype)
}

/// The format string of a dtype, padded with zeros.
pub(super) fn format_of(dtype: DataType) -> Option<[u8; 3]> {
    Some(match letter_of(dtype)? {
        b'F' => *b"Zf\0",
        b'D' => *b"Zd\0",
        letter => [letter, 0, 0],
    })
}

/// Host memory whose strides were given in bytes.
pub(super) struct Described {
    pub(super) descriptor: Descriptor,
    /// The dtype, if a stride is not a whole number of elements. The descriptor is then of bytes,
    /// and its last axis is those of one element.
    pub(super) bytes_of: Option<DataType>,
}

/// Describes read-only host memory whose elements are a power of two bytes wide, or have a byte
/// each. `axis` gives each size, and each stride in bytes unless the array is row-major.
#[inline]
pub(super) fn describe(
    data: *mut c_void,
    dtype: DataType,
    rank: usize,
    axis: impl Fn(usize) -> (isize, Option<isize>),
) -> Result<Described, Error> {
    let (first, bytes) = (Address::at(data.cast()), isize::from(dtype.bits().div_ceil(8)));
    let mut leftover = 0;
    let layout = Layout::new(rank, |k, packed| match axis(k) {
        (size, None) => (size as i64, packed),
        (size, Some(stride)) => {
            leftover |= if size > 1 { stride & (bytes - 1) } else { 0 };
            (size as i64, (stride >> bytes.trailing_zeros()) as i64)
        }
    })?;
    if leftover == 0 || layout.count() == 0 {
        let descriptor = Descriptor::with_padding(first, Device::CPU, dtype, true, layout)?;
        return Ok(Described { descriptor, bytes_of: None });
    }
    let layout = Layout::new(rank + 1, |k, packed| {
        let (size, stride) = if k < rank { axis(k) } else { (bytes, Some(1)) };
        (size as i64, stride.map_or(packed, |stride| stride as i64))
    })?;
    let descriptor = Descriptor::new(first, Device::CPU, DataType::U8, layout)?;
    Ok(Described { descriptor, bytes_of: Some(dtype) })
}

/// Fills in the sizes, and the strides in bytes, of a tensor whose elements share no bytes.
#[inline]
pub(super) fn byte_axes(
    descriptor: &Descriptor,
    shape: &mut [isize],
    strides: &mut [isize],
) -> Result<(), Error> {
    let bytes = isize::from(descriptor.dtype().bits().div_ceil(8));
    for ((size, stride), (to_size, to_stride)) in
        descriptor.layout().axes().zip(shape.iter_mut().zip(strides))
    {
        *to_size = size.try_into().map_err(|_| crate::value::too_large())?;
        // The span fits `isize`, so only a stride that is never applied can wrap.
        *to_stride = (stride as isize).wrapping_mul(bytes);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formats_follow_the_struct_module() {
        let (native, swapped) =
            if cfg!(target_endian = "little") { (b'<', b'>') } else { (b'>', b'<') };
        assert_eq!(parse(b"@f"), Some(DataType::F32));
        assert_eq!(parse(&[native, b'Z', b'd']), Some(DataType::COMPLEX128));
        assert_eq!(parse(b"=l"), Some(DataType::I32));
        assert_eq!(parse(&[swapped, b'B']), Some(DataType::U8));
        for refused in [&[swapped, b'f'][..], b"", b"<", b"2f", b"O", b"g", b"P", b"T{f:x:}"] {
            assert_eq!(parse(refused), None, "{}", refused.escape_ascii());
        }
    }

    #[test]
    fn integers_have_numpys_letters_for_either_size_of_long() {
        let integers = [DataType::I32, DataType::U32, DataType::I64, DataType::U64];
        let letters = |long_bits| integers.map(|dtype| letter_with(dtype, long_bits).unwrap());
        assert_eq!((&letters(32), &letters(64)), (b"lLqQ", b"iIlL"));
    }

    #[test]
    fn every_dtype_with_a_letter_round_trips() {
        for dtype in (0..=u8::MAX).filter_map(dtype_of) {
            let format = format_of(dtype).unwrap();
            assert_eq!(parse(format.split(|&byte| byte == 0).next().unwrap()), Some(dtype));
        }
        assert_eq!(format_of(DataType::BF16), None);
    }
}
