//! Element types, and the trailing axes of arrays and derived elements.

use std::fmt::Debug;

use bytemuck::{Pod, Zeroable};
use dlpack_runtime::element::*;
use dlpack_runtime::{AsDlpack, Buffer, DataType, Element, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;
use half::{bf16, f16};
use num_complex::Complex;

#[derive(IntoDlpack, FromDlpack)]
struct Line<T: Element> {
    #[dlpack(data)]
    data: Buffer<T>,
    #[dlpack(shape)]
    shape: [usize; 1],
}

#[derive(FromDlpack)]
struct CopiedLine<T: Element> {
    #[dlpack(data, copy)]
    data: Buffer<T>,
    #[dlpack(shape)]
    _shape: [usize; 1],
}

/// Sends two of `value` out and back.
#[track_caller]
fn crosses_as<T: Element + PartialEq + Debug>(value: T, dtype: &str, trailing: &[i64]) {
    let line = Line { data: vec![value; 2].into(), shape: [2] };
    let start = line.data.as_ptr();
    let output = line.into_dlpack().unwrap();
    assert_eq!(output.dtype().to_string(), dtype);
    assert_eq!(output.shape(), [&[2], trailing].concat());
    let line = Line::<T>::from_dlpack(output).unwrap();
    assert_eq!((line.data.as_ptr(), &*line.data, line.shape), (start, &[value; 2][..], [2]));
}

#[test]
fn each_scalar_has_its_dtype() {
    macro_rules! table {
        ($($value:expr => $dtype:literal,)*) => {$(crosses_as($value, $dtype, &[]);)*};
    }
    table! {
        true => "bool", UncheckedBool(1) => "bool",
        i8::MIN => "int8", i16::MIN => "int16", i32::MIN => "int32", i64::MIN => "int64",
        u8::MAX => "uint8", u16::MAX => "uint16", u32::MAX => "uint32", u64::MAX => "uint64",
        i128::MIN => "int128", u128::MAX => "uint128",
        Complex::new(bf16::ONE, bf16::PI) => "bcomplex32",
        f16::PI => "float16", bf16::PI => "bfloat16", 0.1_f32 => "float32", 0.1_f64 => "float64",
        Complex::new(f16::ONE, f16::PI) => "complex32",
        Complex::new(1.0_f32, 2.0) => "complex64",
        Complex::new(1.0_f64, 2.0) => "complex128",
        F8E3M4(7) => "float8_e3m4", F8E4M3(7) => "float8_e4m3", F8E5M2(7) => "float8_e5m2",
        F8E4M3Fn(7) => "float8_e4m3fn", F8E4M3Fnuz(7) => "float8_e4m3fnuz",
        F8E4M3B11Fnuz(7) => "float8_e4m3b11fnuz", F8E5M2Fnuz(7) => "float8_e5m2fnuz",
        F8E8M0Fnu(7) => "float8_e8m0fnu",
    }
}

#[test]
fn dtypes_of_one_size_are_not_confused() {
    refuses::<Line<f16>>(tensor(vec![bf16::ONE], &[1]), ErrorKind::DataType, "got bfloat16[1]");
    refuses::<Line<bool>>(tensor(vec![1_u8], &[1]), ErrorKind::DataType, "got uint8[1]");
    refuses::<Line<F8E4M3>>(tensor(vec![F8E4M3Fn(1)], &[1]), ErrorKind::DataType, "e4m3fn[1]");
}

#[test]
fn the_bytes_of_a_bool_are_checked_unless_the_type_says_not_to() {
    let input = || tensor([0, 1, 2, 255].map(UncheckedBool).to_vec(), &[4]);
    refuses::<Line<bool>>(input(), ErrorKind::Value, "`UncheckedBool`");
    let stepped = input().into_builder().shape([2]).strides([2]).build().unwrap();
    refuses::<CopiedLine<bool>>(stepped, ErrorKind::Value, "got a byte of 2");

    let line = Line::<UncheckedBool>::from_dlpack(input()).unwrap();
    assert!(line.data.iter().map(|&byte| bool::from(byte)).eq([false, true, true, true]));
}

#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Element)]
#[repr(C)]
struct Rgb {
    r: u8,
    g: u8,
    b: u8,
}

fn pixels(len: u8) -> Vec<Rgb> {
    bytemuck::cast_slice(&ramp::<u8>(3 * len)).to_vec()
}

#[test]
fn arrays_and_derived_elements_add_trailing_axes() {
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Element)]
    #[repr(C)]
    struct Stereo(Rgb, Rgb);

    let pixel = Rgb { r: 1, g: 2, b: 3 };
    crosses_as([1.0_f32, 2.0], "float32", &[2]);
    crosses_as([7_u8], "uint8", &[1]);
    crosses_as([[1_i16, 2, 3], [4, 5, 6]], "int16", &[2, 3]);
    crosses_as([Complex::new(1.0_f32, 2.0); 3], "complex64", &[3]);
    crosses_as([[[[7_u8; 4]; 3]; 2]; 1], "uint8", &[1, 2, 3, 4]);
    crosses_as(pixel, "uint8", &[3]);
    crosses_as([pixel; 4], "uint8", &[4, 3]);
    crosses_as(Stereo(pixel, pixel), "uint8", &[2, 3]);
}

#[test]
fn a_derived_element_may_be_generic() {
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Element)]
    #[repr(C, packed)]
    struct Pair<T>(T, T);

    crosses_as(Pair(1_u8, 2), "uint8", &[2]);
    assert_eq!(<Pair<f64> as Element>::DTYPE, DataType::F64);
}

#[test]
fn a_shape_list_spells_out_the_trailing_axis() {
    #[derive(IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_, width, 3])]
    struct Image {
        #[dlpack(data)]
        pixels: Buffer<Rgb>,
        width: usize,
    }
    let output = Image { pixels: pixels(6).into(), width: 2 }.into_dlpack().unwrap();
    assert_eq!((output.shape(), values::<u8>(output.view())), (&[3, 2, 3][..], ramp(18)));
    assert_eq!(Image::from_dlpack(output).unwrap().pixels[5], Rgb { r: 15, g: 16, b: 17 });

    let image = Image { pixels: pixels(5).into(), width: 2 };
    cannot_export(image, ErrorKind::Shape, "fills uint8[_, 2, 3], got a length of 5");
}

#[derive(IntoDlpack, FromDlpack)]
struct Crop {
    #[dlpack(data)]
    pixels: Buffer<Rgb>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 2],
    #[dlpack(offset)]
    offset: usize,
}

#[test]
fn fields_count_whole_elements_and_leave_the_trailing_axis_out() {
    let crop = Crop { pixels: pixels(6).into(), shape: [2, 2], strides: [-3, 1], offset: 4 };
    let view = crop.as_dlpack().unwrap();
    assert_eq!((view.shape(), view.strides()), (&[2, 2, 3][..], &[-9, 3, 1][..]));
    assert_eq!(values::<u8>(view), [12, 13, 14, 15, 16, 17, 3, 4, 5, 6, 7, 8]);

    let crop = Crop::from_dlpack(crop.into_dlpack().unwrap()).unwrap();
    assert_eq!((crop.shape, crop.strides, crop.offset), ([2, 2], [-3, 1], 3));
    assert_eq!(*crop.pixels, pixels(6)[1..]);
}

#[test]
fn an_element_must_arrive_whole() {
    let view = |shape: &[usize], strides: &[isize]| strided(ramp::<u8>(24), shape, strides, 0);
    let text = "expected uint8[_, _, 3], got uint8[2, 2, 4]";
    refuses::<Crop>(view(&[2, 2, 4], &[8, 4, 1]), ErrorKind::Shape, text);
    refuses::<Crop>(view(&[2, 3], &[3, 1]), ErrorKind::Rank, "got uint8[2, 3]");
    refuses::<Crop>(view(&[2, 2, 3], &[8, 4, 1]), ErrorKind::Layout, "whole, packed elements");
    refuses::<Crop>(view(&[2, 2, 3], &[12, 6, 2]), ErrorKind::Layout, "whole, packed elements");
}

#[test]
fn an_element_with_its_own_alignment_is_refused_or_copied() {
    #[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable, Element)]
    #[repr(C, align(8))]
    struct Wide(f32, f32);

    let misaligned = || {
        let floats = Buffer::<f32>::copy_of(&ramp(3));
        floats.into_builder().shape([1, 2]).offset(1).build().unwrap()
    };
    refuses::<Line<Wide>>(misaligned(), ErrorKind::Alignment, "a `Buffer` with `copy`");
    assert_eq!(*CopiedLine::<Wide>::from_dlpack(misaligned()).unwrap().data, [Wide(1.0, 2.0)]);
}
