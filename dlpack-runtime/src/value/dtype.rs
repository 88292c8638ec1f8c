//! Element types as run-time values: their names, sizes and alignments.

use core::fmt;
use core::str::FromStr;

use crate::error::{Error, error};
use crate::ffi::{self, DLDataType, DLDataTypeCode};

/// The name of each code, and its width where the name implies one.
const NAMES: [(DLDataTypeCode, &str, Option<u8>); 19] = [
    (ffi::kDLInt, "int", None),
    (ffi::kDLUInt, "uint", None),
    (ffi::kDLFloat, "float", None),
    (ffi::kDLOpaqueHandle, "handle", None),
    (ffi::kDLBfloat, "bfloat", None),
    (ffi::kDLComplex, "complex", None),
    (ffi::kDLBool, "bool", Some(8)),
    (ffi::kDLFloat8_e3m4, "float8_e3m4", Some(8)),
    (ffi::kDLFloat8_e4m3, "float8_e4m3", Some(8)),
    (ffi::kDLFloat8_e4m3b11fnuz, "float8_e4m3b11fnuz", Some(8)),
    (ffi::kDLFloat8_e4m3fn, "float8_e4m3fn", Some(8)),
    (ffi::kDLFloat8_e4m3fnuz, "float8_e4m3fnuz", Some(8)),
    (ffi::kDLFloat8_e5m2, "float8_e5m2", Some(8)),
    (ffi::kDLFloat8_e5m2fnuz, "float8_e5m2fnuz", Some(8)),
    (ffi::kDLFloat8_e8m0fnu, "float8_e8m0fnu", Some(8)),
    (ffi::kDLFloat6_e2m3fn, "float6_e2m3fn", Some(6)),
    (ffi::kDLFloat6_e3m2fn, "float6_e3m2fn", Some(6)),
    (ffi::kDLFloat4_e2m1fn, "float4_e2m1fn", Some(4)),
    (ffi::kDLBcomplex, "bcomplex", None),
];

/// The type of a tensor's elements.
///
/// It prints and parses as `float32` or `float8_e4m3fn`, with lanes as `float32x4`. A type that is
/// newer than this crate prints by its code and width, as `code42_16`.
///
/// ```
/// use dlpack_runtime::DataType;
///
/// assert_eq!("float32".parse::<DataType>()?, DataType::F32);
/// assert_eq!(DataType::F4_E2M1FN.size_of(5), Some(3));
/// # Ok::<(), dlpack_runtime::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct DataType(
    /// The code, the bits and the lanes from the low end, so that comparing types is one instruction.
    u32,
);

macro_rules! constants {
    ($($name:ident = $code:ident $bits:literal $text:literal,)*) => {
        $(#[doc = concat!("`", $text, "`")] pub const $name: Self = Self::new(ffi::$code, $bits, 1);)*
    };
}

impl DataType {
    constants! {
        BOOL = kDLBool 8 "bool",
        I8 = kDLInt 8 "int8",
        I16 = kDLInt 16 "int16",
        I32 = kDLInt 32 "int32",
        I64 = kDLInt 64 "int64",
        U8 = kDLUInt 8 "uint8",
        U16 = kDLUInt 16 "uint16",
        U32 = kDLUInt 32 "uint32",
        U64 = kDLUInt 64 "uint64",
        F16 = kDLFloat 16 "float16",
        F32 = kDLFloat 32 "float32",
        F64 = kDLFloat 64 "float64",
        BF16 = kDLBfloat 16 "bfloat16",
        COMPLEX32 = kDLComplex 32 "complex32",
        COMPLEX64 = kDLComplex 64 "complex64",
        COMPLEX128 = kDLComplex 128 "complex128",
        F8_E3M4 = kDLFloat8_e3m4 8 "float8_e3m4",
        F8_E4M3 = kDLFloat8_e4m3 8 "float8_e4m3",
        F8_E4M3B11FNUZ = kDLFloat8_e4m3b11fnuz 8 "float8_e4m3b11fnuz",
        F8_E4M3FN = kDLFloat8_e4m3fn 8 "float8_e4m3fn",
        F8_E4M3FNUZ = kDLFloat8_e4m3fnuz 8 "float8_e4m3fnuz",
        F8_E5M2 = kDLFloat8_e5m2 8 "float8_e5m2",
        F8_E5M2FNUZ = kDLFloat8_e5m2fnuz 8 "float8_e5m2fnuz",
        F8_E8M0FNU = kDLFloat8_e8m0fnu 8 "float8_e8m0fnu",
        F6_E2M3FN = kDLFloat6_e2m3fn 6 "float6_e2m3fn",
        F6_E3M2FN = kDLFloat6_e3m2fn 6 "float6_e3m2fn",
        F4_E2M1FN = kDLFloat4_e2m1fn 4 "float4_e2m1fn",
    }

    /// Any type, by its DLPack code, the bits in a lane, and the number of lanes.
    #[inline]
    pub const fn new(code: DLDataTypeCode, bits: u8, lanes: u16) -> Self {
        Self(code.0 as u32 | (bits as u32) << 8 | (lanes as u32) << 16)
    }

    /// The family of the type.
    #[inline]
    pub const fn code(self) -> DLDataTypeCode {
        DLDataTypeCode(self.0 as u8)
    }

    /// The bits in one lane.
    #[inline]
    pub const fn bits(self) -> u8 {
        (self.0 >> 8) as u8
    }

    /// The lanes in one element: 1, except for vector types.
    #[inline]
    pub const fn lanes(self) -> u16 {
        (self.0 >> 16) as u16
    }

    /// The bytes that `count` packed elements take, or `None` if that overflows.
    #[inline]
    pub const fn size_of(self, count: usize) -> Option<usize> {
        let bytes = (count as u128 * self.element_bits() as u128).div_ceil(8);
        if bytes > isize::MAX as u128 { None } else { Some(bytes as usize) }
    }

    /// `==`, for constants.
    #[inline]
    pub(crate) const fn is(self, other: Self) -> bool {
        self.0 == other.0
    }

    #[inline]
    pub(crate) const fn element_bits(self) -> usize {
        self.bits() as usize * self.lanes() as usize
    }

    /// The bytes in one element, unless elements share bytes.
    #[inline]
    pub(crate) const fn whole_bytes(self) -> Option<usize> {
        let bits = self.element_bits();
        if bits % 8 == 0 && bits != 0 { Some(bits / 8) } else { None }
    }

    /// Whether it is one lane of whole bytes, with a code that allows any width. Such a type is valid.
    #[inline]
    pub(crate) const fn is_whole_scalar(self) -> bool {
        self.lanes() == 1
            && self.bits() % 8 == 0
            && self.bits() != 0
            && self.code().0 < ffi::kDLFloat6_e2m3fn.0
    }

    /// Whether it is made of 64-bit numbers.
    pub(crate) fn is_64_bit(self) -> bool {
        [Self::I64, Self::U64, Self::F64, Self::COMPLEX128].contains(&self)
    }

    /// The alignment that C gives one lane, or one part of a complex number.
    #[inline]
    pub(crate) const fn alignment(self) -> usize {
        let parts = if matches!(self.code(), ffi::kDLComplex | ffi::kDLBcomplex) { 2 } else { 1 };
        match self.bits() / parts {
            16 => align_of::<u16>(),
            32 => align_of::<u32>(),
            64 => align_of::<u64>(),
            128 => align_of::<u128>(),
            _ => 1,
        }
    }

    /// Refuses a type of no size, and the widths that DLPack forbids.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn validate(self) -> Result<(), Error> {
        let width_is_right = match self.code() {
            ffi::kDLFloat6_e2m3fn | ffi::kDLFloat6_e3m2fn => self.bits() == 6,
            ffi::kDLFloat4_e2m1fn => self.bits() == 4,
            _ => true,
        };
        if width_is_right && self.element_bits() != 0 {
            return Ok(());
        }
        let DLDataType { code: DLDataTypeCode(code), bits, lanes } = DLDataType::from(self);
        Err(error!(
            Malformed,
            "expected a valid dtype, got code {code} with {bits} bits and {lanes} lanes"
        ))
    }

    /// The name of the code, and whether the width follows it, unless this crate does not know the type.
    pub(crate) const fn family(self) -> Option<(&'static str, bool)> {
        let mut others = NAMES.as_slice();
        while let [(code, name, implied), later @ ..] = others {
            match implied {
                None if code.0 == self.code().0 => return Some((name, true)),
                Some(bits) if code.0 == self.code().0 && *bits == self.bits() => {
                    return Some((name, false));
                }
                _ => others = later,
            }
        }
        None
    }

    fn parse_lane(text: &str) -> Option<(DLDataTypeCode, u8)> {
        let named = NAMES.iter().find_map(|&(code, name, bits)| match bits {
            Some(bits) => (text == name).then_some((code, bits)),
            None => Some((code, text.strip_prefix(name)?.parse().ok()?)),
        });
        named.or_else(|| {
            let (code, bits) = text.strip_prefix("code")?.split_once('_')?;
            Some((DLDataTypeCode(code.parse().ok()?), bits.parse().ok()?))
        })
    }
}

impl From<DLDataType> for DataType {
    #[inline]
    fn from(raw: DLDataType) -> Self {
        Self::new(raw.code, raw.bits, raw.lanes)
    }
}

impl From<DataType> for DLDataType {
    #[inline]
    fn from(dtype: DataType) -> Self {
        Self { code: dtype.code(), bits: dtype.bits(), lanes: dtype.lanes() }
    }
}

impl fmt::Display for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let DLDataType { code, bits, lanes } = DLDataType::from(*self);
        let lane = match self.family() {
            Some((name, true)) => alloc::format!("{name}{bits}"),
            Some((name, false)) => name.into(),
            None => alloc::format!("code{}_{bits}", code.0),
        };
        f.pad(&if lanes == 1 { lane } else { alloc::format!("{lane}x{lanes}") })
    }
}

impl fmt::Debug for DataType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for DataType {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let scalar = Self::parse_lane(text).map(|(code, bits)| Self::new(code, bits, 1));
        let vector = || {
            let (lane, lanes) = text.rsplit_once('x')?;
            let (code, bits) = Self::parse_lane(lane)?;
            Some(Self::new(code, bits, lanes.parse().ok()?))
        };
        scalar.or_else(vector).filter(|dtype| dtype.validate().is_ok()).ok_or_else(|| {
            error!(DataType, "expected a dtype such as `float32` or `uint8`, got {text:?}")
        })
    }
}
