//! `#[dlpack(data, cast)]`. `tests/python/protocol/test_cast.py` compares the values with NumPy's.

use std::borrow::Cow;
use std::rc::Rc;
use std::sync::Arc;

use dlpack_runtime::element::F8E4M3Fn;
use dlpack_runtime::{
    Buffer, DataType, Device, Element, ErrorKind, FromDlpack, IntoDlpack, ManagedTensor,
};
use dlpack_test_support::*;
use half::{bf16, f16};
use ndarray::{ArcArray2, Array2, array};
use num_complex::Complex;

#[derive(Debug, FromDlpack)]
struct Cast<S> {
    #[dlpack(data, cast)]
    data: S,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

fn cast<T: Element>(values: Vec<impl Element>) -> Vec<T> {
    Cast::<Vec<T>>::from_dlpack(values.into_dlpack().unwrap()).unwrap().data
}

fn transposed() -> ManagedTensor {
    strided(ramp::<i16>(6), &[2, 3], &[1, 2], 0)
}

const TRANSPOSED: [f32; 6] = [0.0, 2.0, 4.0, 1.0, 3.0, 5.0];

#[test]
fn each_container_casts_and_releases_the_tensor_at_once() {
    macro_rules! casts {
        ($($storage:ty),*) => {$(
            let (input, drops) = counted(transposed());
            let value = Cast::<$storage>::from_dlpack(input).unwrap();
            assert_eq!((&value.data[..], &*value.shape, drops.count()), (&TRANSPOSED[..], &[2, 3][..], 1));
            assert_eq!(Cast::<$storage>::from_dlpack(transposed().view()).unwrap().data[..], TRANSPOSED);
        )*};
    }
    casts!(Buffer<f32>, Vec<f32>, Box<[f32]>, [f32; 6], Box<[f32; 6]>);
    casts!(Arc<[f32]>, Rc<[f32]>, Arc<Vec<f32>>, Arc<Buffer<f32>>, Cow<'static, [f32]>);
    let expected = array![[0.0, 2.0, 4.0], [1.0, 3.0, 5.0]];
    assert_eq!(Cast::<Array2<f64>>::from_dlpack(transposed()).unwrap().data, expected);
    assert_eq!(Cast::<ArcArray2<f64>>::from_dlpack(transposed()).unwrap().data, expected);
}

#[test]
fn what_already_fits_is_shared() {
    let input = tensor(ramp::<f32>(6), &[2, 3]);
    let start = address(&input);
    assert_eq!(Cast::<Buffer<f32>>::from_dlpack(input).unwrap().data.as_ptr().addr(), start);
}

#[test]
fn a_cast_goes_up_the_ladder_and_along_a_step() {
    assert_eq!(cast::<u8>(vec![true, false]), [1, 0]);
    assert_eq!(cast::<i8>(vec![-128_i64, 127]), [-128, 127]);
    assert_eq!(cast::<u128>(vec![i128::MAX]), [i128::MAX as u128]);
    assert_eq!(cast::<f32>(vec![u128::MAX]), [u128::MAX as f32]);
    assert_eq!(cast::<f32>(vec![1e300, 0.1]), [f32::INFINITY, 0.1]);
    assert_eq!(cast::<f32>(vec![F8E4M3Fn(0x7e)]), [448.0]);
    assert_eq!(cast::<bf16>(vec![f16::NEG_ONE]), [bf16::NEG_ONE]);
    assert_eq!(cast::<Complex<f64>>(vec![2_u8]), [Complex::new(2.0, 0.0)]);
    let halves = cast::<Complex<f16>>(vec![Complex::new(bf16::ONE, bf16::NEG_ONE)]);
    assert_eq!(cast::<Complex<bf16>>(halves), [Complex::new(bf16::ONE, bf16::NEG_ONE)]);
}

#[test]
fn going_down_is_refused() {
    let kind = ErrorKind::DataType;
    refuses::<Cast<Vec<i64>>>(tensor(vec![1.0_f32], &[1]), kind, "got float32[1]");
    refuses::<Cast<Vec<bool>>>(tensor(vec![1_u8], &[1]), kind, "got uint8[1]");
    refuses::<Cast<Vec<f64>>>(tensor(vec![Complex::new(1.0_f32, 0.0)], &[1]), kind, "complex64");
    refuses::<Cast<Vec<F8E4M3Fn>>>(tensor(vec![1.0_f32], &[1]), kind, "got float32[1]");
    refuses::<Cast<Array2<i32>>>(tensor(vec![1.0_f32], &[1, 1]), kind, "got float32[1, 1]");
}

#[test]
fn an_integer_that_does_not_fit_is_named_and_the_tensor_comes_back() {
    let (input, drops) = counted(strided(vec![1_i32, 999, 256, 999], &[2], &[2], 0));
    let start = address(&input);
    let (error, input) = Cast::<Buffer<u8>>::from_dlpack(input).unwrap_err().into_parts();
    says(&error, ErrorKind::Value, "that uint8 can hold, from 0 to 255, got the int32 256");
    assert_eq!((address(&input), drops.count()), (start, 0));
    assert_eq!(*Cast::<Buffer<u16>>::from_dlpack(input).unwrap().data, [1, 256]);
    assert_eq!(drops.count(), 1);

    refuses::<Cast<Vec<u128>>>(tensor(vec![-1_i8], &[1]), ErrorKind::Value, "got the int8 -1");
    let text = format!("from {} to {}, got", i128::MIN, i128::MAX);
    refuses::<Cast<Vec<i128>>>(tensor(vec![u128::MAX], &[1]), ErrorKind::Value, &text);
}

#[test]
fn the_fields_describe_the_cast_pixels() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [height, width, 3])]
    struct Image {
        #[dlpack(data, cast)]
        pixels: Buffer<[f32; 3]>,
        height: usize,
        width: usize,
        #[dlpack(strides, bytes)]
        strides: [usize; 2],
        #[dlpack(device)]
        device: Device,
    }

    let image = Image::from_dlpack(strided(ramp::<u8>(6), &[1, 2, 3], &[0, 1, 2], 0)).unwrap();
    assert_eq!(*image.pixels, [[0.0, 2.0, 4.0], [1.0, 3.0, 5.0]]);
    assert_eq!((image.strides, image.device), ([24, 12], Device::CPU));
    assert_eq!(values::<f32>(image.into_dlpack().unwrap().view()), TRANSPOSED);
}

#[test]
fn a_cast_is_laid_out_in_the_order_of_the_type() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [2, 3], order = "F")]
    struct Columns(#[dlpack(data, cast)] Vec<f32>);

    assert_eq!(
        Columns::from_dlpack(tensor(ramp::<u8>(6), &[2, 3])).unwrap().0,
        [0.0, 3.0, 1.0, 4.0, 2.0, 5.0]
    );
}

#[test]
fn a_type_around_one_that_casts_casts_too() {
    #[derive(FromDlpack)]
    #[dlpack(shape = [2, 3])]
    struct Outer(#[dlpack(data)] Cast<Buffer<f32>>, #[dlpack(dtype)] DataType);

    let Outer(inner, dtype) = Outer::from_dlpack(transposed()).unwrap();
    assert_eq!((&*inner.data, dtype), (&TRANSPOSED[..], DataType::F32));
}

#[test]
fn an_enum_prefers_a_variant_that_needs_no_cast() {
    #[derive(Debug, FromDlpack)]
    enum Any {
        Integers(Cast<Buffer<i8>>),
        Singles(Cast<Buffer<f32>>),
        Doubles(Buffer<f64>),
    }

    #[derive(Debug, FromDlpack)]
    #[dlpack(shape = [_, _])]
    struct Matrix(#[dlpack(data)] Buffer<f64>);
    #[derive(Debug, FromDlpack)]
    enum Nested {
        First(Any),
        Second(Matrix),
    }

    let any = |input| Any::from_dlpack(input).unwrap();
    assert!(matches!(any(tensor(vec![1.0_f64], &[1])), Any::Doubles(x) if *x == [1.0]));
    assert!(matches!(any(tensor(vec![1_i64], &[1])), Any::Integers(x) if *x.data == [1]));
    // A variant that refuses for any other reason leaves the tensor to the next.
    assert!(matches!(any(tensor(vec![300_i64], &[1])), Any::Singles(x) if *x.data == [300.0]));
    assert!(
        matches!(any(strided(ramp::<f64>(3), &[2], &[2], 0)), Any::Singles(x) if *x.data == [0.0, 2.0])
    );
    refuses::<Any>(
        tensor(vec![Complex::new(1.0_f32, 0.0)], &[1]),
        ErrorKind::DataType,
        "complex64",
    );

    let nested = |input| Nested::from_dlpack(input).unwrap();
    assert!(matches!(nested(tensor(vec![1.0_f64], &[1])), Nested::First(Any::Doubles(_))));
    assert!(matches!(nested(tensor(vec![1.0_f64], &[1, 1])), Nested::Second(x) if *x.0 == [1.0]));
}

#[test]
fn a_field_of_an_enum_casts_to_the_first_variant_that_it_can() {
    #[derive(Debug, FromDlpack)]
    enum Floats {
        Single(Buffer<f32>),
        Double(Buffer<f64>),
    }
    #[derive(Debug, FromDlpack)]
    #[dlpack(shape = [2, 3])]
    struct Strided(#[dlpack(data, cast)] Floats, #[dlpack(strides)] [usize; 2]);

    let input = strided(ramp::<f64>(6), &[2, 3], &[1, 2], 0);
    let start = address(&input);
    let shared = Strided::from_dlpack(input).unwrap();
    assert!(matches!(shared, Strided(Floats::Double(x), [1, 2]) if x.as_ptr().addr() == start));
    let cast = Strided::from_dlpack(transposed()).unwrap();
    assert!(matches!(cast, Strided(Floats::Single(x), [3, 1]) if *x == TRANSPOSED));
}

#[test]
fn large_tensors_of_any_layout_cast_as_they_copy() {
    #[derive(FromDlpack)]
    struct Copied(#[dlpack(data, copy)] Vec<i64>, #[dlpack(shape)] Vec<usize>);

    let layouts: [(&[usize], &[isize], usize); 6] = [
        (&[300, 400], &[1, 300], 0),
        (&[2, 50_000], &[1, 2], 0),
        (&[3, 200, 200], &[-40_000, 1, 200], 80_000),
        (&[100, 100], &[1000, 1], 7),
        (&[1, 2, 1, 40_000, 1], &[0, 0, 0, -3, 0], 119_999),
        (&[], &[], 5),
    ];
    for (shape, strides, offset) in layouts {
        let input = strided(Vec::from_iter(0..120_000_i64), shape, strides, offset);
        let Copied(expected, shape) = Copied::from_dlpack(input.view()).unwrap();
        let cast = Cast::<Vec<u32>>::from_dlpack(input).unwrap();
        assert!(cast.data.into_iter().map(i64::from).eq(expected), "{shape:?}");
    }
}
