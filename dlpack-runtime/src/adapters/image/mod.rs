//! The images of the crate `image`, as `[height, width, channels]`, or `[height, width]` if grey.

mod export;
mod import;

use core::marker::PhantomData;

use image::Pixel;

use crate::signature::Axis;

/// The shapes of an image of `P`s. Nothing but checked arithmetic rests on its channel count.
struct Shapes<P>(PhantomData<P>);

impl<P: Pixel> Shapes<P> {
    const IS_GREY: bool = P::CHANNEL_COUNT == 1;

    const WITH_CHANNELS: &'static [Axis] =
        &[Axis::Name("height", 0), Axis::Name("width", 1), Axis::Fixed(P::CHANNEL_COUNT as i64)];

    /// The shape that it exports with.
    const OWN: &'static [Axis] = Self::WITH_CHANNELS.split_at(if Self::IS_GREY { 2 } else { 3 }).0;
}
