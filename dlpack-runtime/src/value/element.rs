//! Rust types that are tensor elements, and byte-backed ones for the dtypes that Rust lacks.

use bytemuck::{CheckedBitPattern, NoUninit, Pod, Zeroable};

use super::DataType;
use crate::ffi;

/// A Rust type that a tensor can hold.
///
/// Integers, floats and `bool` are elements. So are `f16` and `bf16` with the feature `half`,
/// `Complex` with `num-complex`, and the types in [`element`](crate::element). An array of elements,
/// a pixel of the feature `rgb`, or a struct with `#[derive(Element)]`, adds a trailing axis.
///
/// The type must be [`Pod`] or `bool`. If its size is not that of its `DTYPE`, a program that
/// converts it does not build.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no DLPack dtype",
    label = "not a tensor element",
    note = "use an integer, a float, `bool` or an array of numbers, or add `#[derive(Element)]` to a `#[repr(C)]` struct of equal fields. Join the rows of a `Vec<Vec<T>>` with `concat()`"
)]
pub trait Element: Plain + Send + Sync {
    /// The dtype. For an element with a trailing axis, it is that of one scalar.
    const DTYPE: DataType;

    #[doc(hidden)]
    const AXES: ElementAxes = ElementAxes::NONE;
}

/// `Pod` or `bool`: a type with no padding, for which zero is valid, and any bytes unless `IS_BOOL`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a tensor element, because it is not `bytemuck::Pod`",
    note = "add `#[repr(C)]` and `#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]`. A generic struct must instead be `#[repr(transparent)]` around one array"
)]
pub trait Plain: CheckedBitPattern<Bits: BitsOf<Self>> + NoUninit + Zeroable {}

#[diagnostic::do_not_recommend]
impl<T: CheckedBitPattern<Bits: BitsOf<T>> + NoUninit + Zeroable> Plain for T {}

use bits::BitsOf;
mod bits {
    /// Tells `Pod` from `bool`, which two direct impls cannot: a `Pod` type is its own `Bits`.
    pub trait BitsOf<T> {
        const IS_BOOL: bool;
    }

    impl<T> BitsOf<T> for T {
        const IS_BOOL: bool = false;
    }

    impl BitsOf<bool> for u8 {
        const IS_BOOL: bool = true;
    }
}

/// The trailing axes that one element adds to a tensor, the outermost first.
#[derive(Clone, Copy, Debug)]
pub struct ElementAxes {
    rank: usize,
    sizes: [usize; 4],
}

impl ElementAxes {
    /// A scalar.
    pub const NONE: Self = Self { rank: 0, sizes: [0; 4] };

    /// The axes of `len` such elements side by side.
    pub const fn repeated(self, len: usize) -> Self {
        assert!(self.rank < 4, "an element can add at most four axes");
        let [a, b, c, _] = self.sizes;
        Self { rank: self.rank + 1, sizes: [len, a, b, c] }
    }

    /// The size of each axis.
    #[inline]
    pub const fn sizes(&self) -> &[usize] {
        self.sizes.split_at(self.rank).0
    }

    /// The number of axes.
    #[inline]
    pub const fn rank(&self) -> usize {
        self.rank
    }

    /// The scalars in one element.
    #[inline]
    pub const fn scalars(&self) -> usize {
        let (mut product, mut axis) = (1_usize, 0);
        while axis < self.rank {
            product = product.saturating_mul(self.sizes[axis]);
            axis += 1;
        }
        product
    }
}

/// What the logic needs to know of an [`Element`], as a value. Its size is proved to match its dtype.
#[derive(Clone, Copy, Debug)]
pub struct ElementType {
    pub(crate) dtype: DataType,
    pub(crate) axes: ElementAxes,
    pub(crate) size: usize,
    pub(crate) align: usize,
    /// Whether it is Rust's `bool`, for which only 0 and 1 are valid.
    pub(crate) is_bool: bool,
}

impl ElementType {
    #[inline]
    pub(crate) const fn of<T: Element>() -> Self {
        const {
            assert!(size_of::<T>() != 0, "a tensor element cannot be zero-sized");
            assert!(
                matches!(T::DTYPE.whole_bytes(), Some(bytes) if bytes.saturating_mul(T::AXES.scalars()) == size_of::<T>()),
                "the size of an `Element` must be that of its `DTYPE`"
            );
            Self {
                dtype: T::DTYPE,
                axes: T::AXES,
                size: size_of::<T>(),
                align: align_of::<T>(),
                is_bool: <T::Bits as BitsOf<T>>::IS_BOOL,
            }
        }
    }

    /// Whether it is plain `u8`, the only storage that may stand for another dtype.
    #[inline]
    pub(crate) fn is_byte(&self) -> bool {
        self.dtype == DataType::U8 && self.axes.rank() == 0
    }
}

// A `cfg` goes on each impl, where rustdoc can see it and name the feature.
macro_rules! elements {
    ($($(#[$gate:meta])? $element:ty => $dtype:expr,)*) => {
        $($(#[$gate])? impl Element for $element {
            const DTYPE: DataType = $dtype;
        })*
    };
}

elements! {
    bool => DataType::BOOL,
    i8 => DataType::I8,
    i16 => DataType::I16,
    i32 => DataType::I32,
    i64 => DataType::I64,
    i128 => DataType::new(ffi::kDLInt, 128, 1),
    isize => DataType::new(ffi::kDLInt, isize::BITS as u8, 1),
    u8 => DataType::U8,
    u16 => DataType::U16,
    u32 => DataType::U32,
    u64 => DataType::U64,
    u128 => DataType::new(ffi::kDLUInt, 128, 1),
    usize => DataType::new(ffi::kDLUInt, usize::BITS as u8, 1),
    f32 => DataType::F32,
    f64 => DataType::F64,
    #[cfg(feature = "half")]
    half::f16 => DataType::F16,
    #[cfg(feature = "half")]
    half::bf16 => DataType::BF16,
    #[cfg(feature = "num-complex")]
    num_complex::Complex<f32> => DataType::COMPLEX64,
    #[cfg(feature = "num-complex")]
    num_complex::Complex<f64> => DataType::COMPLEX128,
    #[cfg(all(feature = "half", feature = "num-complex"))]
    num_complex::Complex<half::f16> => DataType::COMPLEX32,
    #[cfg(all(feature = "half", feature = "num-complex"))]
    num_complex::Complex<half::bf16> => DataType::new(ffi::kDLBcomplex, 32, 1),
}

impl<T: Element + Pod, const N: usize> Element for [T; N] {
    const DTYPE: DataType = T::DTYPE;
    const AXES: ElementAxes = T::AXES.repeated(N);
}

macro_rules! pixels {
    ($($($pixel:ident)::+ => $axes:expr,)*) => {$(
        #[cfg(feature = "rgb")]
        impl<T: Element + Pod> Element for $($pixel)::+<T> {
            const DTYPE: DataType = T::DTYPE;
            const AXES: ElementAxes = $axes;
        }
    )*};
}

pixels! {
    // A grey image has no axis of channels, as in the adapter for `image`.
    rgb::alt::Gray => T::AXES,
    rgb::alt::GrayAlpha => T::AXES.repeated(2),
    rgb::Rgb => T::AXES.repeated(3),
    rgb::Bgr => T::AXES.repeated(3),
    rgb::Rgba => T::AXES.repeated(4),
    rgb::Bgra => T::AXES.repeated(4),
    rgb::Argb => T::AXES.repeated(4),
    rgb::Abgr => T::AXES.repeated(4),
}

macro_rules! byte_elements {
    ($($(#[$doc:meta])* $name:ident => $dtype:ident,)*) => {$(
        $(#[$doc])*
        #[doc = concat!("One byte of [`DataType::", stringify!($dtype), "`].")]
        #[repr(transparent)]
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
        pub struct $name(pub u8);

        // SAFETY: the type is a transparent `u8`, for which zero is valid.
        unsafe impl Zeroable for $name {}
        // SAFETY: the type is a transparent `u8`, which has no padding and no invalid values.
        unsafe impl Pod for $name {}

        elements!($name => DataType::$dtype,);
    )*};
}

byte_elements! {
    /// A boolean whose byte is not checked, so that it imports in constant time.
    UncheckedBool => BOOL,
    F8E3M4 => F8_E3M4,
    F8E4M3 => F8_E4M3,
    F8E4M3B11Fnuz => F8_E4M3B11FNUZ,
    F8E4M3Fn => F8_E4M3FN,
    F8E4M3Fnuz => F8_E4M3FNUZ,
    F8E5M2 => F8_E5M2,
    F8E5M2Fnuz => F8_E5M2FNUZ,
    F8E8M0Fnu => F8_E8M0FNU,
}

impl From<bool> for UncheckedBool {
    fn from(value: bool) -> Self {
        Self(value.into())
    }
}

impl From<UncheckedBool> for bool {
    fn from(value: UncheckedBool) -> Self {
        value.0 != 0
    }
}
