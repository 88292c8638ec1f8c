//! The functions that `copies.py` times.

use pyo3::prelude::*;

#[pymodule(submodule)]
pub mod packing {
    use std::hint::black_box;

    use dlpack_runtime::python::Numpy;
    use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};
    use pyo3::prelude::*;

    /// A row-major array of any rank. `cast` is `copy` for an array that already has the dtype.
    #[derive(FromDlpack, IntoDlpack)]
    #[dlpack(python)]
    struct Packed<T: Element> {
        #[dlpack(data, cast)]
        data: Buffer<T>,
        #[dlpack(shape)]
        shape: Vec<usize>,
    }

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        macro_rules! functions {
            ($($type:ty: $to:ident $(, $read:ident)?;)*) => {$({
                type Array = Packed<$type>;

                #[pyfunction]
                fn $to(array: Array) -> Numpy<Array> {
                    Numpy(array)
                }
                module.add_function(wrap_pyfunction!($to, module)?)?;
                $(
                    #[pyfunction]
                    fn $read(array: Array) {
                        black_box((&*array.data, &array.shape));
                    }
                    module.add_function(wrap_pyfunction!($read, module)?)?;
                )?
            })*};
        }
        functions! {
            u8: to_uint8, read_uint8;
            i16: to_int16, read_int16;
            i32: to_int32;
            i64: to_int64;
            half::f16: to_float16;
            f32: to_float32, read_float32;
            f64: to_float64, read_float64;
            numpy::Complex64: to_complex128, read_complex128;
        }
        Ok(())
    }
}
