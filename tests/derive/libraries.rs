//! A library's own tensor type, which keeps its storage and gains the derives. These are the kinds that
//! need no `unsafe`. The others are in `tests/runtime/library_views.rs` and `tests/devices/driver/library.rs`.

use std::borrow::Cow;

use dlpack_runtime::{
    AsDlpack, AsDlpackMut, Buffer, BufferMut, DataType, DeviceSlice, DeviceSliceMut, ErrorKind,
    FromDlpack, IntoDlpack,
};
use dlpack_test_support::inputs::reinterpreted;
use dlpack_test_support::*;

/// Like imgref's `Img`: generic over its container, and so over its pixel.
#[derive(IntoDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(shape = [height, width, ..element], strides = [pitch, 1], check = Self::rows_are_apart)]
struct Picture<C> {
    #[dlpack(data)]
    container: C,
    pitch: usize,
    width: u32,
    height: u32,
}

impl<C> Picture<C> {
    fn rows_are_apart(&self) -> Result<(), &'static str> {
        if self.pitch >= self.width as usize { Ok(()) } else { Err("the rows overlap") }
    }
}

#[test]
fn a_picture_exports_from_each_container() {
    fn picture<C>(container: C) -> Picture<C> {
        Picture { container, pitch: 2, width: 1, height: 2 }
    }
    let mut pixels = vec![[0, 1, 2], [9, 9, 9], [3, 4, 5_u8]];
    let start = pixels.as_ptr().addr();
    assert_eq!(picture(&pixels[..]).as_dlpack().unwrap().data_ptr().addr(), start);
    assert_eq!(picture(Cow::from(&pixels)).as_dlpack().unwrap().data_ptr().addr(), start);
    assert_eq!(picture(&mut pixels[..]).as_dlpack_mut().unwrap().data_ptr().addr(), start);
    assert_eq!(picture(ramp::<u8>(3)).into_dlpack().unwrap().shape(), [2, 1]);

    let output = picture(pixels).into_dlpack().unwrap();
    assert_eq!((address(&output), output.shape()), (start, &[2, 1, 3][..]));
    assert_eq!(values::<u8>(output.view()), ramp::<u8>(6));
}

#[test]
fn a_picture_imports_padded_rows_and_refuses_what_it_cannot_index() {
    let padded = strided(ramp::<u8>(9), &[2, 1, 3], &[6, 3, 1], 0);
    let start = address(&padded);
    assert_eq!(Picture::<&[[u8; 3]]>::from_dlpack(padded.view()).unwrap().container[2], [6, 7, 8]);
    let picture = Picture::<Buffer<[u8; 3]>>::from_dlpack(padded).unwrap();
    assert_eq!((picture.container.as_ptr().addr(), picture.pitch, picture.height), (start, 2, 2));

    refuses::<Picture<Buffer<[u8; 3]>>>(tensor(ramp::<u8>(12), &[4, 3]), ErrorKind::Rank, "[4, 3]");
    let grey = |strides| strided(ramp::<u8>(4), &[2, 2], strides, 0);
    refuses::<Picture<Buffer<u8>>>(grey(&[1, 1]), ErrorKind::Check, "the rows overlap");
    refuses::<Picture<Buffer<u8>>>(grey(&[1, 2]), ErrorKind::Layout, "[pitch, 1]");
}

/// Like tract-data's `Tensor`: bytes of a run-time type, which it may or may not write to.
#[derive(Debug, IntoDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(shape = self.shape, dtype = self.datum.dtype()?, try_from = Incoming)]
#[dlpack(device_data = self.bytes.slice(), device_data_mut = self.bytes.slice_mut())]
struct Value {
    bytes: Bytes,
    shape: Vec<usize>,
    datum: Datum,
}

#[derive(Clone, Copy, Debug)]
enum Datum {
    Flag,
    Real,
    Text,
}

impl Datum {
    fn dtype(self) -> Result<DataType, &'static str> {
        match self {
            Self::Flag => Ok(DataType::BOOL),
            Self::Real => Ok(DataType::F32),
            Self::Text => Err("text has no dtype"),
        }
    }
}

#[derive(Debug)]
enum Bytes {
    Writable(BufferMut<u8>),
    ReadOnly(Buffer<u8>),
}

impl Bytes {
    fn slice(&self) -> DeviceSlice<'_, u8> {
        match self {
            Self::Writable(bytes) => bytes[..].into(),
            Self::ReadOnly(bytes) => bytes[..].into(),
        }
    }

    fn slice_mut(&mut self) -> Option<DeviceSliceMut<'_, u8>> {
        let Self::Writable(bytes) = self else { return None };
        Some(bytes.as_mut_slice().into())
    }
}

#[derive(FromDlpack)]
struct Parts<B>(#[dlpack(data)] B, #[dlpack(shape)] Vec<usize>, #[dlpack(dtype)] DataType);

#[derive(FromDlpack)]
enum Incoming {
    Writable(Parts<BufferMut<u8>>),
    ReadOnly(Parts<Buffer<u8>>),
}

impl TryFrom<Incoming> for Value {
    type Error = String;

    fn try_from(incoming: Incoming) -> Result<Self, String> {
        let (bytes, shape, dtype) = match incoming {
            Incoming::Writable(Parts(bytes, shape, dtype)) => {
                (Bytes::Writable(bytes), shape, dtype)
            }
            Incoming::ReadOnly(Parts(bytes, shape, dtype)) => {
                (Bytes::ReadOnly(bytes), shape, dtype)
            }
        };
        let datum = match (dtype, &bytes) {
            (DataType::F32, _) => Datum::Real,
            (DataType::BOOL, Bytes::ReadOnly(flags)) if flags.iter().all(|&b| b < 2) => Datum::Flag,
            _ => return Err(format!("no datum holds this {dtype}")),
        };
        Ok(Self { bytes, shape, datum })
    }
}

#[test]
fn a_value_of_a_run_time_type_keeps_its_address_and_its_right_to_write() {
    for (input, read_only) in [
        (tensor(ramp::<f32>(6), &[2, 3]), false),
        (tensor(ramp::<f32>(1), &[]), false),
        (tensor(ramp::<f32>(0), &[0, 3]), false),
        (ramp::<f32>(2).into_builder().read_only().build().unwrap(), true),
        // A `bool` is never written as a byte.
        (tensor(vec![true, false], &[2]), true),
    ] {
        let (input, drops) = counted(input);
        let before = (address(&input), input.dtype(), input.shape().to_vec());
        let mut value = Value::from_dlpack(input).unwrap();
        assert_eq!(value.as_dlpack_mut().is_err(), read_only);
        let output = value.into_dlpack().unwrap();
        assert_eq!((address(&output), output.dtype(), output.shape().to_vec()), before);
        assert_eq!((output.is_read_only(), drops.count()), (read_only, 0));
        drop(output);
        assert_eq!(drops.count(), 1);
    }
}

#[test]
fn a_value_refuses_a_type_that_the_other_side_lacks() {
    refuses::<Value>(tensor(ramp::<i16>(2), &[2]), ErrorKind::Check, "no datum holds this int16");
    let two = reinterpreted(&[1, 2], DataType::BOOL, &[2], &[1]);
    refuses::<Value>(two, ErrorKind::Check, "no datum holds this bool");
    let bytes = Bytes::Writable(BufferMut::zeroed(24));
    let text = Value { bytes, shape: vec![1], datum: Datum::Text };
    cannot_export(text, ErrorKind::Check, "text has no dtype");
}

/// Like tract-data's `TensorView`: the rest of a tensor's bytes, and a borrowed shape and strides.
#[test]
fn a_window_on_bytes_is_checked_against_them() {
    #[derive(AsDlpack)]
    #[dlpack(data = self.bytes, shape = self.shape, strides = self.strides, dtype = DataType::F32)]
    struct Window<'a> {
        bytes: &'a [u8],
        shape: &'a [usize],
        strides: &'a [isize],
    }
    let floats = ramp::<f32>(6);
    let bytes: &[u8] = bytemuck::cast_slice(&floats);
    let window = |start: usize| Window { bytes: &bytes[start..], shape: &[2], strides: &[3] };
    assert_eq!(window(4).as_dlpack().unwrap().data_ptr().addr(), bytes.as_ptr().addr() + 4);
    assert_eq!(values::<f32>(window(4).as_dlpack().unwrap()), [1.0, 4.0]);
    assert_refused(window(1).as_dlpack(), ErrorKind::Alignment, "aligned");
    assert_refused(window(12).as_dlpack(), ErrorKind::Layout, "covers");
}
