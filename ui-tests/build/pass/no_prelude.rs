//! Generated code takes nothing from the prelude, and is not misled by the user's own names.
#![no_implicit_prelude]
#![forbid(unsafe_code)]
#![deny(warnings)]
#![allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]

use ::dlpack_runtime as dl;

struct Result;
struct Option;
struct Ok;
struct Err;
struct Some;
struct None;
struct Send;
struct Default;
struct Error;
struct PhantomData;
struct i64;
struct i128;
struct usize;
struct bool;
struct str;
mod core {}
mod std {}
mod dlpack_runtime {}
const value: () = ();
const source: () = ();
const outer: () = ();
macro_rules! panic {
    () => {};
}
macro_rules! compile_error {
    () => {};
}

const CHANNELS: u8 = 3;

#[derive(dl::IntoDlpack, dl::FromDlpack, dl::AsDlpackMut)]
#[dlpack(shape = [height, _, CHANNELS], builder, check = accept)]
struct Image {
    #[dlpack(data)]
    pixels: dl::BufferMut<u8>,
    height: u32,
    #[dlpack(device)]
    device: dl::Device,
    #[dlpack(default)]
    frame: u64,
}

fn accept<T>(_: &T) -> ::core::result::Result<(), u8> {
    ::core::result::Result::Ok(())
}

#[derive(dl::IntoDlpack, dl::FromDlpack)]
struct Strided {
    #[dlpack(data, copy)]
    bytes: ::std::vec::Vec<u8>,
    #[dlpack(shape)]
    shape: [u32; 2],
    #[dlpack(strides, bytes)]
    strides: [i32; 2],
    #[dlpack(offset)]
    offset: u32,
    #[dlpack(dtype)]
    dtype: dl::DataType,
}

#[derive(dl::IntoDlpack, dl::FromDlpack)]
enum Either {
    Image(Image),
    Strided(Strided),
}

#[derive(dl::IntoDlpack, dl::FromDlpack)]
#[dlpack(from = Image, data = &self.0.pixels[..], shape = [accept(self).map(|()| 6)?])]
struct Flat(Image);

impl ::core::convert::From<Image> for Flat {
    fn from(image: Image) -> Self {
        Self(image)
    }
}

#[derive(dl::IntoTensors, dl::FromTensors)]
#[dlpack(check = accept)]
struct Record {
    #[dlpack(shape = [..batch, n + 1], copy)]
    values: ::core::option::Option<::std::vec::Vec<u8>>,
    #[dlpack(nested)]
    inner: ::std::vec::Vec<Inner>,
    batch: ::core::option::Option<[u32; 1]>,
    #[dlpack(shape = [n])]
    flat: dl::Buffer<u8>,
    #[dlpack(default)]
    frame: u64,
}

#[derive(dl::IntoTensors, dl::FromTensors)]
struct Inner {
    either: Either,
}

fn main() {
    let image = Image::builder().pixels(dl::BufferMut::zeroed(6)).height(2);
    let image = image.device(dl::Device::CPU).build().unwrap();
    let tensor = dl::IntoDlpack::into_dlpack(Either::Image(image)).unwrap();
    let flat: Flat = dl::FromDlpack::from_dlpack(tensor).unwrap();
    ::core::assert_eq!(dl::AsDlpack::as_dlpack(&flat).unwrap().shape(), [6]);
}
