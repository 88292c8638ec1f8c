//! Derived types that need no `std`, and between them most kinds of generated code.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

use alloc::vec::Vec;

use dlpack_runtime::{AsDlpack, AsDlpackMut, Buffer, Device, Element, FromDlpack, IntoDlpack};
use dlpack_runtime::{FromTensors, IntoTensors};

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3], builder, check = Self::is_wide)]
pub struct Image<T: Element> {
    #[dlpack(data)]
    pub pixels: Buffer<T>,
    #[dlpack(device)]
    pub device: Device,
    pub height: usize,
    pub width: usize,
}

impl<T: Element> Image<T> {
    fn is_wide(&self) -> Result<(), &'static str> {
        if self.width >= self.height { Ok(()) } else { Err("it is on its side") }
    }
}

#[derive(Debug, IntoDlpack, FromDlpack)]
pub enum AnyImage {
    Float(Image<f32>),
    Byte(Image<u8>),
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(order = "F")]
pub struct Planes {
    #[dlpack(data, copy)]
    pub samples: Vec<u8>,
    #[dlpack(shape)]
    pub shape: [usize; 3],
}

#[derive(AsDlpack, AsDlpackMut)]
#[dlpack(shape = [u16::try_from(self.samples.len())?])]
pub struct Window<'a> {
    #[dlpack(data)]
    pub samples: &'a mut [i16],
}

#[derive(Debug, IntoTensors, FromTensors)]
pub struct Labelled<T: Element> {
    #[dlpack(shape = [_, width, 3])]
    pub image: Image<T>,
    #[dlpack(shape = [width + 1], cast)]
    pub edges: Option<Vec<i64>>,
    pub width: usize,
}

#[derive(Debug, IntoTensors, FromTensors)]
#[dlpack(deny_unknown)]
pub struct Album {
    #[dlpack(nested, rename = "album.pages")]
    pub pages: Vec<Labelled<u8>>,
}
