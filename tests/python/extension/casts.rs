//! Arguments that say `cast`, and rust-numpy's own beside them.

use dlpack_runtime::python::Numpy;
use dlpack_runtime::{Buffer, BufferMut, Element, FromDlpack, IntoDlpack, ManagedTensor};
use half::{bf16, f16};
use ndarray::{Array, Array1, ArrayD, Dimension, Ix1, IxDyn};
use num_complex::Complex;
use numpy::{AllowTypeChange, PyArrayLike};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

crate::register!(cast, cast_signal, cast_or_write, array_like, ported_array_like);

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
struct Cast<T: Element> {
    #[dlpack(data, cast)]
    data: Buffer<T>,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

#[pyfunction]
fn cast(x: &Bound<'_, PyAny>, dtype: &str) -> PyResult<Numpy<ManagedTensor>> {
    let dtype = dtype.parse()?;
    macro_rules! to_one_of {
        ($($T:ty),*) => {$(
            if <$T>::DTYPE == dtype {
                return Ok(Numpy(x.extract::<Cast<$T>>()?.into_dlpack()?));
            }
        )*};
    }
    to_one_of!(bool, i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64);
    to_one_of!(Complex<f32>, Complex<f64>, dlpack_runtime::element::F8E4M3Fn);
    Err(PyValueError::new_err("no such target"))
}

#[derive(FromDlpack)]
#[dlpack(shape = [_], python)]
struct Signal(#[dlpack(data, cast)] Vec<f32>);

#[pyfunction]
fn cast_signal(x: Signal) -> Option<f32> {
    x.0.last().copied()
}

#[derive(FromDlpack)]
#[dlpack(python)]
enum CastOrWritten {
    Written(BufferMut<f64>),
    Cast(Signal),
}

/// Whether it wrote.
#[pyfunction]
fn cast_or_write(x: CastOrWritten) -> bool {
    match x {
        CastOrWritten::Written(mut x) => {
            x.fill(7.0);
            true
        }
        CastOrWritten::Cast(x) => x.0.is_empty(),
    }
}

/// What docs/rust-numpy.md puts in the place of `PyArrayLike`.
#[derive(FromDlpack)]
#[dlpack(python)]
struct ArrayLike<T: Element, D: Dimension>(#[dlpack(data, cast)] Array<T, D>);

/// Calls `$read::<T, D>(x)` for the case that a test names.
macro_rules! by_case {
    ($read:ident, $x:ident, $case:ident) => {
        match $case {
            "float64[_]" => $read::<f64, Ix1>($x),
            "float32[..]" => $read::<f32, IxDyn>($x),
            "int32[_]" => $read::<i32, Ix1>($x),
            "uint64[..]" => $read::<u64, IxDyn>($x),
            _ => Err(PyValueError::new_err("no such case")),
        }
    };
}

#[pyfunction]
fn array_like(x: &Bound<'_, PyAny>, case: &str) -> PyResult<Numpy<ManagedTensor>> {
    fn read<T, D: Dimension>(x: &Bound<'_, PyAny>) -> PyResult<Numpy<ManagedTensor>>
    where
        T: Element + numpy::Element + for<'py> FromPyObjectOwned<'py>,
    {
        let x: PyArrayLike<'_, T, D, AllowTypeChange> = x.extract()?;
        let view = x.as_array();
        let values = Array1::from_iter(view.iter().copied());
        let copy: ArrayD<T> = values.into_shape_with_order(view.shape()).expect("it has them all");
        Ok(Numpy(copy.into_dlpack()?))
    }
    by_case!(read, x, case)
}

#[pyfunction]
fn ported_array_like(x: &Bound<'_, PyAny>, case: &str) -> PyResult<Numpy<ManagedTensor>> {
    fn read<T: Element, D: Dimension>(x: &Bound<'_, PyAny>) -> PyResult<Numpy<ManagedTensor>> {
        let ArrayLike::<T, D>(x) = x.extract()?;
        Ok(Numpy(x.into_dyn().into_dlpack()?))
    }
    by_case!(read, x, case)
}
