//! The images of the crate `image`, as `[height, width, channels]`, or `[height, width]` if grey.

mod export;
mod import;

use core::marker::PhantomData;

use image::Pixel;

use crate::convert::{Axis, Spec};

/// The shapes of an image of `P`s. Nothing but checked arithmetic rests on its channel count.
struct Shapes<P>(PhantomData<P>);

impl<P: Pixel> Shapes<P> {
    const IS_GREY: bool = P::CHANNEL_COUNT == 1;

    const WITH_CHANNELS: Spec = Spec {
        shape_list: Some(&[
            Axis::Field("height"),
            Axis::Field("width"),
            Axis::Fixed(P::CHANNEL_COUNT as i64),
        ]),
        ..Spec::named("ImageBuffer")
    };

    /// The shape that it exports with.
    const OWN: Spec = Spec {
        shape_list: match Self::IS_GREY {
            true => Some(&[Axis::Field("height"), Axis::Field("width")]),
            false => Self::WITH_CHANNELS.shape_list,
        },
        ..Self::WITH_CHANNELS
    };
}
