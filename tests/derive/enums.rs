//! Enums that pick a variant by what arrives.

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, BufferMut, DataType, Element, ErrorKind, FromDlpack, IntoDlpack,
};
use dlpack_test_support::*;

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width])]
struct Image<T: Element> {
    #[dlpack(data)]
    pixels: Buffer<T>,
    height: usize,
    width: usize,
}

#[derive(IntoDlpack, FromDlpack)]
enum AnyImage {
    U8(Image<u8>),
    F32 { image: Image<f32> },
}

#[test]
fn the_dtype_picks_the_variant_and_each_variant_exports() {
    for (input, is_float) in
        [(tensor(ramp::<u8>(6), &[2, 3]), false), (tensor(ramp::<f32>(6), &[2, 3]), true)]
    {
        let (input, drops) = counted(input);
        let (start, dtype) = (address(&input), input.dtype());
        let any = AnyImage::from_dlpack(input).unwrap();
        assert_eq!(matches!(any, AnyImage::F32 { .. }), is_float);
        assert_eq!(any.as_dlpack().unwrap().dtype(), dtype);
        let output = any.into_dlpack().unwrap();
        assert_eq!((address(&output), output.shape(), drops.count()), (start, &[2, 3][..], 0));
        drop(output);
        assert_eq!(drops.count(), 1);
    }
}

#[test]
fn the_error_lists_the_variants_of_that_dtype_and_has_the_kind_of_the_nearest() {
    let error = refusal::<AnyImage>(tensor(ramp::<f32>(6), &[6]));
    assert_eq!(
        error.to_string(),
        "cannot import AnyImage: no variant fits\n  \
         F32: expected float32[height, width], got float32[6]"
    );
    assert_eq!(error.kind(), ErrorKind::Rank);
    refuses::<AnyImage>(tensor(ramp::<i64>(1), &[1, 1]), ErrorKind::DataType, "got int64[1, 1]");
    refuses::<AnyImage>(strided(ramp::<u8>(4), &[2, 2], &[1, 2], 0), ErrorKind::Layout, "`copy`");
}

#[test]
fn a_failed_export_hands_the_enum_back() {
    let any = AnyImage::U8(Image { pixels: ramp(5).into(), height: 2, width: 3 });
    let back = cannot_export(any, ErrorKind::Shape, "cannot export AnyImage: expected storage");
    assert!(matches!(back, AnyImage::U8(image) if *image.pixels == ramp::<u8>(5)));
}

#[test]
fn the_first_variant_that_fits_wins() {
    #[derive(FromDlpack)]
    enum Access {
        Writable(BufferMut<u8>),
        Shared(Buffer<u8>),
    }
    let writable = Access::from_dlpack(tensor(ramp::<u8>(2), &[2])).unwrap();
    assert!(matches!(writable, Access::Writable(buffer) if *buffer == [0, 1]));
    let shared = Access::from_dlpack(ramp::<u8>(2).into_builder().read_only().build().unwrap());
    assert!(matches!(shared.unwrap(), Access::Shared(buffer) if *buffer == [0, 1]));

    // Flat storage is one axis in a variant, as it is by itself.
    refuses::<Access>(strided(ramp::<u8>(4), &[4], &[-1], 3), ErrorKind::Layout, "contiguous");
    refuses::<Access>(tensor(ramp::<u8>(4), &[2, 2]), ErrorKind::Rank, "got uint8[2, 2]");
}

#[derive(FromDlpack)]
#[dlpack(shape = [_], check = Self::validate)]
struct Below<S: AsRef<[u8]>, const LIMIT: u8>(#[dlpack(data)] S);

impl<S: AsRef<[u8]>, const LIMIT: u8> Below<S, LIMIT> {
    fn validate(&self) -> Result<(), String> {
        let fits = self.0.as_ref().iter().all(|&value| value < LIMIT);
        if fits { Ok(()) } else { Err(format!("not below {LIMIT}")) }
    }
}

#[derive(FromDlpack)]
#[dlpack(from = Below<Buffer<u8>, 100>, check = Self::validate)]
struct Even(Buffer<u8>);

impl From<Below<Buffer<u8>, 100>> for Even {
    fn from(below: Below<Buffer<u8>, 100>) -> Self {
        Self(below.0)
    }
}

impl Even {
    fn validate(&self) -> Result<(), &'static str> {
        if self.0[0].is_multiple_of(2) { Ok(()) } else { Err("odd") }
    }
}

#[derive(FromDlpack)]
enum Class {
    Mask(Below<Buffer<u8>, 2>),
    Even(Even),
    Digits(Below<BufferMut<u8>, 10>),
}

#[test]
fn a_variant_that_fails_its_check_leaves_the_memory_to_the_next() {
    for (value, expected) in [(1_u8, "mask"), (40, "even"), (7, "digits")] {
        let (input, drops) = counted(tensor(vec![value], &[1]));
        let start = address(&input);
        let class = Class::from_dlpack(input).unwrap();
        let (name, slice): (_, &[u8]) = match &class {
            Class::Mask(mask) => ("mask", &mask.0),
            Class::Even(even) => ("even", &even.0),
            Class::Digits(digits) => ("digits", &digits.0),
        };
        assert_eq!((name, slice.as_ptr().addr(), drops.count()), (expected, start, 0));
        drop(class);
        assert_eq!(drops.count(), 1);
    }
    let text = "Mask: not below 2\n  Even: odd\n  Digits: not below 10";
    refuses::<Class>(tensor(vec![41_u8], &[1]), ErrorKind::Check, text);
}

#[test]
fn an_enum_nests_and_has_a_check_of_its_own() {
    #[derive(FromDlpack)]
    #[dlpack(check = Self::validate)]
    enum Input {
        Image(AnyImage),
        Class(Class),
    }
    impl Input {
        fn validate(&self) -> Result<(), &'static str> {
            match self {
                Self::Image(AnyImage::U8(_)) => Ok(()),
                Self::Image(_)
                | Self::Class(Class::Mask(_) | Class::Even(_) | Class::Digits(_)) => {
                    Err("only bytes")
                }
            }
        }
    }
    assert!(Input::from_dlpack(tensor(vec![1_u8], &[1, 1])).is_ok());
    refuses::<Input>(tensor(vec![1.0_f32], &[1, 1]), ErrorKind::Check, "only bytes");
    for value in [1_u8, 40, 7] {
        refuses::<Input>(tensor(vec![value], &[1]), ErrorKind::Check, "only bytes");
    }
}

#[test]
fn an_enum_of_borrows_dispatches_on_a_mutable_view() {
    #[derive(FromDlpack)]
    enum Borrowed<'a> {
        Mask(Below<&'a mut [u8], 2>),
        Digits(Below<&'a mut [u8], 10>),
    }
    let mut input = tensor(vec![7_u8], &[1]);
    match Borrowed::from_dlpack(input.view_mut().unwrap()).unwrap() {
        Borrowed::Mask(mask) => mask.0[0] = 0,
        Borrowed::Digits(digits) => digits.0[0] += 1,
    }
    assert_eq!(values::<u8>(input.view()), [8]);
}

#[test]
fn a_generic_enum_of_vectors_lends_itself_mutably() {
    #[derive(IntoDlpack, AsDlpackMut)]
    enum Column<T> {
        Values(Vec<T>),
        Flags(Vec<bool>),
    }
    let mut column = Column::Values(ramp::<i16>(2));
    column.as_dlpack_mut().unwrap().into_slice::<i16>().unwrap()[0] = -1;
    assert_eq!(values::<i16>(column.into_dlpack().unwrap().view()), [-1, 1]);
    assert_eq!(Column::<i16>::Flags(vec![true]).into_dlpack().unwrap().dtype(), DataType::BOOL);
}
