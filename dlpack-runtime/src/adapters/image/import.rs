//! Tensors as images, in any container that can adopt or copy their samples.

use core::mem;
use core::ops::Deref;

use image::{ImageBuffer, Pixel};

use super::Shapes;
use crate::adapters::imports;
use crate::convert::{Adopt, CopyIn, Facts, Importable, Incoming, Method, Rank, Spec};
use crate::error::error;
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
    copy: bool,
    fill: impl FnOnce(&mut Incoming<S>, Method) -> Result<C, Error>,
) -> Result<ImageBuffer<P, C>, Error> {
    let has_channels = source.descriptor()?.layout().rank() == 3;
    let shape = if has_channels { Shapes::<P>::WITH_CHANNELS } else { Shapes::<P>::OWN };
    let spec = Spec { copy, ..shape };
    let plan = source.plan(&spec, &C::FACTS)?;
    let (height, width, method) = (plan.size(0, "height")?, plan.size(1, "width")?, plan.method());
    ImageBuffer::from_raw(width, height, fill(source, method)?).ok_or_else(|| {
        error!(Shape, "expected a container with the samples of {width} by {height} pixels")
    })
}

#[diagnostic::do_not_recommend]
impl<P: Pixel, C: Importable> Importable for ImageBuffer<P, C> {
    const FACTS: Facts = Facts {
        rank: if Shapes::<P>::IS_GREY { Rank::Dynamic } else { Rank::Fixed(3) },
        ..C::FACTS.within(&Shapes::<P>::OWN)
    };
}

#[diagnostic::do_not_recommend]
impl<P: Pixel, C, S: Source> Adopt<S> for ImageBuffer<P, C>
where
    C: Adopt<S> + Deref<Target = [P::Subpixel]> + Default,
{
    #[inline]
    fn adopt(source: &mut Incoming<S>, _: Method) -> Result<Self, Error> {
        import(source, false, C::adopt)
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
    fn copy_in(source: &mut Incoming<S>, _: Method) -> Result<Self, Error> {
        import(source, true, C::copy_in)
    }

    fn give_back(&mut self, source: &mut Incoming<S>) {
        take_samples(self).give_back(source);
    }
}

imports!([P: Pixel, C: Adopt<S> + Deref<Target = [P::Subpixel]> + Default, S: Source] ImageBuffer<P, C>, S, "ImageBuffer");
