//! `cast` into each library's types.

use arrow_array::{Array, ArrayRef, Float32Array};
use bytes::Bytes;
use dlpack_runtime::{Buffer, ErrorKind, FromDlpack, ManagedTensor};
use dlpack_test_support::assert_refused;
use dlpack_test_support::inputs::{packed, strided};
use image::{ImageBuffer, Rgb, RgbImage};
use nalgebra::{DMatrix, Matrix2x3};

#[derive(FromDlpack)]
#[dlpack(shape = [..])]
struct Cast<S>(#[dlpack(data, cast)] S);

fn cast<S>(tensor: ManagedTensor) -> S
where
    Cast<S>: FromDlpack,
{
    Cast::from_dlpack(tensor).unwrap().0
}

fn integers(shape: &[i64], strides: &[i64]) -> ManagedTensor {
    strided(Vec::from_iter(0..6_i64), shape, strides, 0)
}

#[test]
fn a_type_with_a_dtype_of_its_own_casts_to_it() {
    let matrix = Matrix2x3::new(0.0, 1.0, 2.0, 3.0, 4.0, 5.0);
    assert_eq!(cast::<Matrix2x3<f32>>(integers(&[2, 3], &[3, 1])), matrix);
    assert_eq!(cast::<DMatrix<f32>>(integers(&[2, 3], &[3, 1])), matrix);

    let planar = || integers(&[1, 2, 3], &[0, 1, 2]);
    assert_eq!(cast::<RgbImage>(planar())[(1, 0)], Rgb([1, 3, 5]));
    assert_eq!(cast::<ImageBuffer<Rgb<f32>, Buffer<f32>>>(planar())[(1, 0)], Rgb([1.0, 3.0, 5.0]));
    let too_bright = Cast::<RgbImage>::from_dlpack(packed(vec![256_i64; 3], &[1, 1, 3]));
    assert_refused(too_bright, ErrorKind::Value, "got the int64 256");

    assert_eq!(cast::<Float32Array>(integers(&[3], &[2])).values(), &[0.0, 2.0, 4.0]);
    assert_eq!(cast::<Bytes>(integers(&[3], &[2])), [0, 2, 4][..]);
}

#[test]
fn a_type_of_any_dtype_keeps_the_tensors() {
    assert!(cast::<ArrayRef>(integers(&[3], &[2])).data_type().is_signed_integer());
    let tensor = cast::<candle_core::Tensor>(integers(&[3], &[2]));
    assert_eq!(tensor.to_vec1::<i64>().unwrap(), [0, 2, 4]);
}
