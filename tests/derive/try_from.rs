//! `try_from = Raw`, for a type whose constructor can fail, and other conversions of the user's own.

use std::fmt;

use dlpack_runtime::{Buffer, DataType, Device, Element, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;

#[derive(Debug, FromDlpack)]
#[dlpack(try_from = Buffer<T>, check = Self::is_short)]
struct Sorted<T: Element + PartialOrd>(Buffer<T>);

/// An error that holds the storage, as the errors of constructors often do.
struct Unsorted<T>(Buffer<T>);

impl<T> fmt::Display for Unsorted<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "these {} values are not sorted", self.0.len())
    }
}

impl<T: Element + PartialOrd> TryFrom<Buffer<T>> for Sorted<T> {
    type Error = Unsorted<T>;

    fn try_from(values: Buffer<T>) -> Result<Self, Unsorted<T>> {
        if values.is_sorted() { Ok(Self(values)) } else { Err(Unsorted(values)) }
    }
}

impl<T: Element + PartialOrd> Sorted<T> {
    fn is_short(&self) -> Result<(), &'static str> {
        if self.0.len() < 4 { Ok(()) } else { Err("too long") }
    }
}

#[test]
fn a_value_that_converts_shares_the_memory_and_frees_it_once() {
    let (input, drops) = counted(tensor(vec![1, 2, 3], &[3]));
    let start = address(&input);
    let sorted = Sorted::<i32>::from_dlpack(input).unwrap();
    assert_eq!((sorted.0.as_ptr().addr(), drops.count()), (start, 0));
    drop(sorted);
    assert_eq!(drops.count(), 1);
}

#[test]
fn each_refusal_hands_the_tensor_back() {
    let unsorted = "cannot import Sorted: these 2 values are not sorted";
    refuses::<Sorted<i32>>(tensor(vec![2, 1], &[2]), ErrorKind::Check, unsorted);
    refuses::<Sorted<i32>>(tensor(vec![1, 2, 3, 4], &[4]), ErrorKind::Check, "too long");
    refuses::<Sorted<i32>>(tensor(vec![1_u8], &[1]), ErrorKind::DataType, "expected int32[_]");
}

#[test]
fn an_enum_goes_on_to_its_next_variant() {
    #[derive(FromDlpack)]
    enum Numbers {
        Sorted(Sorted<i32>),
        Other(Buffer<i32>),
    }

    let input = tensor(vec![2, 1], &[2]);
    let start = address(&input);
    match Numbers::from_dlpack(input).unwrap() {
        Numbers::Other(other) => assert_eq!((other.as_ptr().addr(), &*other), (start, &[2, 1][..])),
        Numbers::Sorted(sorted) => panic!("{sorted:?}"),
    }
}

#[test]
fn a_view_converts_too() {
    #[derive(Debug, FromDlpack)]
    #[dlpack(try_from = &'a [u8])]
    struct Text<'a>(&'a str);

    impl<'a> TryFrom<&'a [u8]> for Text<'a> {
        type Error = std::str::Utf8Error;

        fn try_from(bytes: &'a [u8]) -> Result<Self, Self::Error> {
            std::str::from_utf8(bytes).map(Self)
        }
    }

    assert_eq!(Text::from_dlpack(tensor(b"hi".to_vec(), &[2]).view()).unwrap().0, "hi");
    let broken = tensor(vec![0xFF_u8], &[1]);
    assert_refused(Text::from_dlpack(broken.view()), ErrorKind::Check, "invalid utf-8");
}

#[derive(Clone, Debug)]
struct Quantised;

impl TryFrom<Quantised> for DataType {
    type Error = String;

    fn try_from(_: Quantised) -> Result<Self, String> {
        Err("dequantise it first".into())
    }
}

impl TryFrom<DataType> for Quantised {
    type Error = &'static str;

    fn try_from(_: DataType) -> Result<Self, &'static str> {
        Err("quantise it first")
    }
}

impl TryFrom<Quantised> for Device {
    type Error = &'static str;

    fn try_from(_: Quantised) -> Result<Self, &'static str> {
        Err("it is on disk")
    }
}

impl TryFrom<Device> for Quantised {
    type Error = &'static str;

    fn try_from(_: Device) -> Result<Self, &'static str> {
        Err("only disks will do")
    }
}

#[test]
fn the_error_of_a_dtype_or_a_device_of_the_users_own_is_quoted() {
    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Typed(#[dlpack(data)] Buffer<u8>, #[dlpack(dtype)] Quantised);

    #[derive(Debug, IntoDlpack)]
    #[dlpack(shape = [_], dtype = self.1.clone())]
    struct Computed(#[dlpack(data)] Buffer<u8>, Quantised);

    #[derive(Debug, IntoDlpack, FromDlpack)]
    #[dlpack(shape = [_])]
    struct Placed(#[dlpack(data)] Buffer<u8>, #[dlpack(device)] Quantised);

    let (bytes, input) = (|| Buffer::zeroed(2), || tensor(vec![0_u8], &[1]));
    let no_dtype = "has no DLPack dtype: dequantise it first";
    assert_refused(Typed(bytes(), Quantised).into_dlpack(), ErrorKind::DataType, no_dtype);
    assert_refused(Computed(bytes(), Quantised).into_dlpack(), ErrorKind::DataType, no_dtype);
    refuses::<Typed>(input(), ErrorKind::DataType, "got uint8: quantise it first");
    assert_refused(Placed(bytes(), Quantised).into_dlpack(), ErrorKind::Device, ": it is on disk");
    refuses::<Placed>(input(), ErrorKind::Device, "got cpu: only disks will do");
}
