//! The features `half`, `num-complex` and `smallvec`.

use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};
use half::{bf16, f16};
use num_complex::Complex;
use smallvec::SmallVec;

use crate::support::{Outcome, ramp, values};

#[test]
fn halves_and_complex_numbers_are_elements() -> Outcome {
    fn name<T: Element>() -> String {
        Buffer::<T>::zeroed(1).into_dlpack().unwrap().dtype().to_string()
    }
    assert_eq!([name::<f16>(), name::<bf16>()], ["float16", "bfloat16"]);
    assert_eq!([name::<Complex<f32>>(), name::<Complex<f64>>()], ["complex64", "complex128"]);
    assert_eq!([name::<Complex<f16>>(), name::<Complex<bf16>>()], ["complex32", "bcomplex32"]);
    assert_eq!(Buffer::<f16>::from_dlpack(ramp::<f16>(&[2]))?[1], f16::ONE);
    Ok(())
}

#[test]
fn a_small_vector_is_a_shape() -> Outcome {
    #[derive(IntoDlpack, FromDlpack)]
    struct Strided {
        #[dlpack(data)]
        data: Buffer<u8>,
        #[dlpack(shape)]
        shape: SmallVec<[usize; 4]>,
        #[dlpack(strides)]
        strides: SmallVec<[isize; 1]>,
    }

    let strided = Strided::from_dlpack(ramp::<u8>(&[2, 2]))?;
    assert_eq!((&strided.shape[..], &strided.strides[..]), (&[2, 2][..], &[2, 1][..]));
    let transposed = strided.into_builder().strides(SmallVec::from([1, 2])).build()?;
    assert_eq!(values::<u8>(&transposed), [0, 2, 1, 3]);
    Ok(())
}
