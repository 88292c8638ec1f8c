//! Every Rust element type, as an argument.

use dlpack_runtime::element::{
    F8E3M4, F8E4M3, F8E4M3B11Fnuz, F8E4M3Fn, F8E4M3Fnuz, F8E5M2, F8E5M2Fnuz, F8E8M0Fnu,
};
use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack, ManagedTensor};
use half::{bf16, f16};
use num_complex::Complex;
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

crate::register!(typed, flatten);

/// A contiguous tensor as a vector, for the frameworks that cannot reshape one.
#[pyfunction]
fn flatten(x: ManagedTensor) -> PyResult<ManagedTensor> {
    let len: i64 = x.shape().iter().product();
    Ok(x.into_builder().shape([len]).strides([1]).build()?)
}

macro_rules! vectors {
    ($($variant:ident($element:ty) => $value:expr,)*) => {
        #[derive(FromDlpack)]
        #[dlpack(python)]
        enum Vector {
            $($variant(Buffer<$element>),)*
        }

        /// The address of a vector, and its elements as their Rust type reads them.
        #[pyfunction]
        fn typed(py: Python<'_>, x: Vector) -> PyResult<Py<PyAny>> {
            match x {
                $(Vector::$variant(x) => report(&x, $value).into_py_any(py),)*
            }
        }
    };
}

fn report<T: Copy, V>(elements: &[T], value: fn(T) -> V) -> (usize, Vec<V>) {
    (elements.as_ptr().addr(), elements.iter().copied().map(value).collect())
}

// Bytes are widened, because PyO3 turns a `Vec<u8>` into `bytes`.
vectors! {
    Bool(bool) => |x| x,
    I8(i8) => i64::from,
    I16(i16) => i64::from,
    I32(i32) => i64::from,
    I64(i64) => |x| x,
    U8(u8) => u64::from,
    U16(u16) => u64::from,
    U32(u32) => u64::from,
    U64(u64) => |x| x,
    F16(f16) => f64::from,
    Bf16(bf16) => f64::from,
    F32(f32) => f64::from,
    F64(f64) => |x| x,
    C32(Complex<f16>) => |x| (f64::from(x.re), f64::from(x.im)),
    C64(Complex<f32>) => |x| (f64::from(x.re), f64::from(x.im)),
    C128(Complex<f64>) => |x| (x.re, x.im),
    E3M4(F8E3M4) => |x| u64::from(x.0),
    E4M3(F8E4M3) => |x| u64::from(x.0),
    E4M3B11Fnuz(F8E4M3B11Fnuz) => |x| u64::from(x.0),
    E4M3Fn(F8E4M3Fn) => |x| u64::from(x.0),
    E4M3Fnuz(F8E4M3Fnuz) => |x| u64::from(x.0),
    E5M2(F8E5M2) => |x| u64::from(x.0),
    E5M2Fnuz(F8E5M2Fnuz) => |x| u64::from(x.0),
    E8M0Fnu(F8E8M0Fnu) => |x| u64::from(x.0),
}
