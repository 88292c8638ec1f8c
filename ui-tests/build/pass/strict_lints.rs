//! Generated code trips no lint. The test crate includes this file too, so that clippy reads it.
#![forbid(unsafe_code)]
#![deny(warnings, missing_docs, missing_debug_implementations, rust_2018_idioms, unused)]
#![deny(single_use_lifetimes, trivial_casts, trivial_numeric_casts, unused_qualifications)]
#![deny(let_underscore_drop, redundant_lifetimes, unnameable_types, unused_results)]
#![deny(clippy::all, clippy::pedantic, clippy::nursery)]

use dlpack_runtime::{AsDlpack, AsDlpackMut, Buffer, Device, Element, FromDlpack, IntoDlpack};
use dlpack_runtime::{FromTensors, IntoTensors};
use std::marker::PhantomData;

const CHANNELS: usize = 3;

/// A pixel.
#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable, Element)]
#[repr(C)]
pub struct Rgb(u8, u8, u8);

/// Owns its pixels.
#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, CHANNELS], builder, check = Self::is_small)]
pub struct Image {
    #[dlpack(data)]
    pixels: Buffer<Rgb>,
    height: u32,
    width: usize,
    #[dlpack(device)]
    device: Device,
    #[dlpack(default)]
    name: String,
}

impl Image {
    fn is_small(&self) -> Result<(), String> {
        (self.width < 100).then_some(()).ok_or_else(|| format!("{} is too wide", self.name))
    }
}

/// Borrows its elements.
#[derive(Debug, AsDlpack, AsDlpackMut, FromDlpack)]
#[dlpack(shape = [_, N], builder)]
pub struct Rows<'a, T, Unit = (), const N: usize = 2> {
    #[dlpack(data)]
    values: &'a mut [T],
    unit: PhantomData<Unit>,
}

/// Is described by expressions.
#[derive(Debug, IntoDlpack, AsDlpackMut)]
#[dlpack(data = &self.0[1..], data_mut = &mut self.0[1..], shape = [u8::try_from(self.1)?])]
pub struct Tail(Vec<f32>, u64);

/// Holds either.
#[derive(Debug, IntoDlpack, FromDlpack)]
pub enum Input {
    /// Pixels.
    Image(Image),
    /// Anything with one axis.
    Samples {
        /// The elements.
        values: Buffer<f32>,
    },
}

/// Holds several tensors.
#[derive(Debug, IntoTensors, FromTensors)]
#[dlpack(deny_unknown, check = Self::is_ready)]
pub struct Scene<T: Element> {
    #[dlpack(shape = [_, width, CHANNELS])]
    image: Image,
    #[dlpack(shape = [..batch, width + 1], cast)]
    edges: Option<Buffer<T>>,
    #[dlpack(nested, rename = "scene.parts")]
    parts: Option<Vec<Part>>,
    batch: Option<Vec<usize>>,
    #[dlpack(default = true)]
    is_ready: bool,
}

/// Is private, in a public record.
#[derive(Debug, IntoTensors, FromTensors)]
struct Part {
    values: Buffer<u8>,
}

impl<T: Element> Scene<T> {
    fn is_ready(&self) -> Result<(), &'static str> {
        self.is_ready.then_some(()).ok_or("it is not ready")
    }
}

/// Converts each type once.
///
/// # Panics
///
/// If a conversion goes wrong.
pub fn main() {
    let image = Image::builder().pixels(Buffer::zeroed(2)).height(1).width(2).device(Device::CPU);
    let tensor = image.build().unwrap().into_dlpack().unwrap();
    assert!(matches!(Input::from_dlpack(tensor), Ok(Input::Image(_))));

    let image = Image::builder().pixels(Buffer::zeroed(2)).height(1).width(2).device(Device::CPU);
    let image = image.build().unwrap();
    let scene = Scene::<f32> { image, edges: None, parts: None, batch: None, is_ready: false };
    assert!(Scene::<f32>::from_tensors(scene.into_tensors().unwrap()).unwrap().is_ready);

    let mut values = [0_i16; 6];
    let mut rows = Rows::<'_, i16>::builder().values(&mut values).build().unwrap();
    assert_eq!(rows.as_dlpack_mut().unwrap().shape(), [3, 2]);
    assert_eq!(Tail(vec![0.0; 3], 2).as_dlpack().unwrap().shape(), [2]);
}
