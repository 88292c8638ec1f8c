//! Tensors as images, in any container that can adopt or copy their samples.

use core::mem;
use core::ops::Deref;

use image::{ImageBuffer, Pixel};

use super::Shapes;
use crate::convert::import::{Adopt, CopyIn, Fill, Importable, Incoming, imports};
use crate::error::error;
use crate::signature::Signature;
use crate::{Error, Source};

/// Moves the container out, and leaves an image of no pixels.
pub(super) fn take_samples<P: Pixel, C>(image: &mut ImageBuffer<P, C>) -> C
where
    C: Deref<Target = [P::Subpixel]> + Default,
{
    let empty = ImageBuffer::from_raw(0, 0, C::default()).expect("no pixels fit any container");
    mem::replace(image, empty).into_raw()
}

#[inline]
fn import<P: Pixel, C: Importable + Deref<Target = [P::Subpixel]>, S: Source>(
    source: &mut Incoming<S>,
    fill: Fill,
    fill_samples: impl FnOnce(&mut Incoming<S>, Fill) -> Result<C, Error>,
) -> Result<ImageBuffer<P, C>, Error> {
    let signature = match source.descriptor()?.layout().rank() {
        3 => const { &Signature::around(C::SIGNATURE).shape_list(Shapes::<P>::WITH_CHANNELS) },
        _ => const { &Signature::around(C::SIGNATURE).shape_list(Shapes::<P>::OWN) },
    };
    let names = &mut [None; 2];
    let plan = source.check(signature, fill, names)?;
    let (height, width, fill) = (plan.named(0, "height")?, plan.named(1, "width")?, plan.fill());
    ImageBuffer::from_raw(width, height, fill_samples(source, fill)?).ok_or_else(|| {
        error!(Shape, "expected a container with the samples of {width} by {height} pixels")
    })
}

#[diagnostic::do_not_recommend]
impl<P: Pixel, C: Importable> Importable for ImageBuffer<P, C> {
    // A grey image may come with or without its one channel.
    const SIGNATURE: &'static Signature = &match Shapes::<P>::IS_GREY {
        true => Signature::around(C::SIGNATURE).shape_field(None),
        false => Signature::around(C::SIGNATURE).shape_list(Shapes::<P>::OWN),
    };
}

#[diagnostic::do_not_recommend]
impl<P: Pixel, C, S: Source> Adopt<S> for ImageBuffer<P, C>
where
    C: Adopt<S> + Deref<Target = [P::Subpixel]> + Default,
{
    #[inline]
    fn adopt(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        import(source, fill, C::adopt)
    }

    fn give_back(&mut self, source: &mut Incoming<S>) {
        take_samples(self).give_back(source);
    }
}

#[diagnostic::do_not_recommend]
impl<P: Pixel, C, S: Source> CopyIn<S> for ImageBuffer<P, C>
where
    C: CopyIn<S> + Deref<Target = [P::Subpixel]> + Default,
{
    fn copy_in(source: &mut Incoming<S>, fill: Fill) -> Result<Self, Error> {
        import(source, fill, C::copy_in)
    }

    fn give_back(&mut self, source: &mut Incoming<S>) {
        take_samples(self).give_back(source);
    }
}

imports!([P: Pixel, C: Adopt<S> + Deref<Target = [P::Subpixel]> + Default, S: Source] ImageBuffer<P, C>, S, "ImageBuffer");
