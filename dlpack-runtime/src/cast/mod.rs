//! Converts elements to another dtype while they are copied.
//!
//! A cast goes up the ladder of bool, integer, float and complex, or between widths on one step.
//! [`scalars`] converts one number, [`packed`] is a loop of those, and [`walk`] feeds it with any layout.

mod floats;
mod packed;
mod scalars;
#[cfg(test)]
mod tests;
mod walk;

use self::floats::{Bf16, F8, F16};
use self::packed::convert;
use self::scalars::{Bool, Number, Scalar, Target};
use crate::error::{Error, error};
use crate::ffi;
use crate::value::{DataType, Element};

const I128: DataType = <i128 as Element>::DTYPE;
const U128: DataType = <u128 as Element>::DTYPE;
const BCOMPLEX32: DataType = DataType::new(ffi::kDLBcomplex, 32, 1);

/// A step of the ladder.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Step {
    Bool,
    Integer,
    Float,
    Complex,
}

/// Converts the packed elements of a slice, and writes them to a pointer. Neither need be aligned.
/// It fails with the first number that does not fit.
///
/// # Safety
///
/// The pointer has room for as many elements as the slice has, and does not overlap it.
type Kernel = unsafe fn(&[u8], *mut u8) -> Result<(), Number>;

/// Lists each dtype with its Rust type. All are sources, and those of the first list are targets too.
macro_rules! dtypes {
    (
        targets { $($dtype:path => $type:ty,)* }
        sources { $($only_dtype:path => $only_type:ty,)* }
    ) => {
        impl Step {
            /// The step of a dtype that can be cast.
            pub(crate) const fn of(dtype: DataType) -> Option<Self> {
                match dtype {
                    $($dtype => Some(<$type>::STEP),)*
                    $($only_dtype => Some(<$only_type>::STEP),)*
                    _ => None,
                }
            }
        }

        /// The function that finds the kernels into `dtype`. A constant calls this, so that a program
        /// has only the kernels into its own elements.
        #[inline]
        const fn kernels_into(dtype: DataType) -> Option<fn(DataType) -> Option<Kernel>> {
            match dtype {
                $($dtype => Some(kernel_from::<$type>),)*
                _ => None,
            }
        }

        const fn is_target(dtype: DataType) -> bool {
            matches!(dtype, $($dtype)|*)
        }

        fn kernel_from<T: Target>(dtype: DataType) -> Option<Kernel> {
            match dtype {
                $($dtype => const { kernel::<$type, T>() },)*
                $($only_dtype => const { kernel::<$only_type, T>() },)*
                _ => None,
            }
        }
    };
}

// The 8-bit floats are no targets: without a scale, most values would overflow or vanish.
dtypes! {
    targets {
        DataType::I8 => i8,
        DataType::I16 => i16,
        DataType::I32 => i32,
        DataType::I64 => i64,
        I128 => i128,
        DataType::U8 => u8,
        DataType::U16 => u16,
        DataType::U32 => u32,
        DataType::U64 => u64,
        U128 => u128,
        DataType::F16 => F16,
        DataType::BF16 => Bf16,
        DataType::F32 => f32,
        DataType::F64 => f64,
        DataType::COMPLEX32 => [F16; 2],
        BCOMPLEX32 => [Bf16; 2],
        DataType::COMPLEX64 => [f32; 2],
        DataType::COMPLEX128 => [f64; 2],
    }
    sources {
        DataType::BOOL => Bool,
        DataType::F8_E3M4 => F8<{ ffi::kDLFloat8_e3m4.0 }>,
        DataType::F8_E4M3 => F8<{ ffi::kDLFloat8_e4m3.0 }>,
        DataType::F8_E4M3B11FNUZ => F8<{ ffi::kDLFloat8_e4m3b11fnuz.0 }>,
        DataType::F8_E4M3FN => F8<{ ffi::kDLFloat8_e4m3fn.0 }>,
        DataType::F8_E4M3FNUZ => F8<{ ffi::kDLFloat8_e4m3fnuz.0 }>,
        DataType::F8_E5M2 => F8<{ ffi::kDLFloat8_e5m2.0 }>,
        DataType::F8_E5M2FNUZ => F8<{ ffi::kDLFloat8_e5m2fnuz.0 }>,
        DataType::F8_E8M0FNU => F8<{ ffi::kDLFloat8_e8m0fnu.0 }>,
    }
}

/// Whether `cast` takes a tensor of `from` as one of `to`. It does if they are equal. An integer may
/// still be refused by its value.
pub(crate) const fn can_cast(from: DataType, to: DataType) -> bool {
    match (Step::of(from), Step::of(to)) {
        _ if from.is(to) => true,
        (Some(low), Some(high)) => is_target(to) && low as u8 <= high as u8,
        _ => false,
    }
}

const fn kernel<S: Scalar, T: Target>() -> Option<Kernel> {
    if S::STEP as u8 <= T::STEP as u8 { Some(convert::<S, T>) } else { None }
}

/// A conversion between two dtypes. Its kernel reads the one and writes the other.
#[derive(Clone, Copy)]
pub(crate) struct Cast {
    kernel: Kernel,
    from: DataType,
    to: DataType,
}

/// The casts into one dtype. Made in a constant, it links only their kernels.
#[derive(Clone, Copy)]
pub(crate) struct CastsInto {
    find: fn(DataType) -> Option<Kernel>,
    to: DataType,
}

impl CastsInto {
    // Were it not inline, this crate would compile every kernel for a call at run time.
    #[inline]
    pub(crate) const fn new(to: DataType) -> Option<Self> {
        match kernels_into(to) {
            Some(find) => Some(Self { find, to }),
            None => None,
        }
    }

    /// The cast from `from`, if that is another dtype and there is one.
    #[inline]
    pub(crate) fn from(self, from: DataType) -> Option<Cast> {
        let Self { find, to } = Some(self).filter(|_| from != self.to)?;
        Some(Cast { kernel: find(from)?, from, to })
    }
}

impl Cast {
    /// The cast from `from` to the dtype of `T`, if they differ and there is one.
    pub(crate) fn to_element<T: Element>(from: DataType) -> Option<Self> {
        const { CastsInto::new(T::DTYPE) }?.from(from)
    }

    pub(crate) fn source(self) -> DataType {
        self.from
    }

    pub(crate) fn target(self) -> DataType {
        self.to
    }

    /// The bytes in one element of the result.
    pub(crate) fn target_size(self) -> usize {
        usize::from(self.to.bits() / 8)
    }

    /// The bytes in one element of the source.
    pub(crate) fn source_size(self) -> usize {
        usize::from(self.from.bits() / 8)
    }

    /// # Safety
    ///
    /// As for a [`Kernel`].
    unsafe fn convert(self, source: &[u8], target: *mut u8) -> Result<(), Error> {
        let Self { kernel, from, to } = self;
        // SAFETY: the caller's promise is the same.
        unsafe { kernel(source, target) }.map_err(|number| {
            let (least, most) = match to.code() {
                ffi::kDLInt => (i128::MIN >> (128 - to.bits()), u128::MAX >> (129 - to.bits())),
                _ => (0, u128::MAX >> (128 - to.bits())),
            };
            error!(
                Value,
                "expected integers that {to} can hold, from {least} to {most}, got the {from} {number}"
            )
        })
    }
}
