//! Elements of the user's own. `Pod` is written out, because its derive would add to the build.

use bytemuck::{Pod, Zeroable};
use dlpack_runtime::{DataType, Element};

#[derive(Clone, Copy, Element)]
#[repr(C)]
pub struct Rgb {
    pub r: u8,
    pub g: u8,
    pub b: u8,
}

#[derive(Clone, Copy, Element)]
#[dlpack(crate = ::dlpack_runtime)]
#[repr(C)]
pub struct Pair<T>(pub T, pub T);

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Metres(pub f32);

impl Element for Metres {
    const DTYPE: DataType = DataType::F32;
}

macro_rules! pod {
    ($([$($generics:tt)*] $type:ty),*) => {$(
        // SAFETY: the fields are all of one `Pod` type, so zero is valid.
        unsafe impl<$($generics)*> Zeroable for $type {}
        // SAFETY: so is any other pattern, and equal fields leave no padding.
        unsafe impl<$($generics)*> Pod for $type {}
    )*};
}

pod!([] Rgb, [T: Pod] Pair<T>, [] Metres);
