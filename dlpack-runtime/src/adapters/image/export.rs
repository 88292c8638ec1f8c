//! Images as tensors.

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Deref;

use image::{DynamicImage, ImageBuffer, Pixel};

use super::Shapes;
use super::import::take_samples;
use crate::convert::Container;
use crate::convert::export::{Metadata, Storage, exports};
use crate::error::{Remedy, error};
use crate::signature::{Access, Signature};
use crate::tensor::{Lender, Link, Loan, Owner, Region};
use crate::value::ElementType;
use crate::{Buffer, BufferMut, Element, Error};

/// Lays an image over its samples, of which its container may hold too many.
#[inline]
fn lay_out<'a, P: Pixel>(
    outer: &Metadata<'_>,
    (width, height): (u32, u32),
    samples: Region<'a>,
) -> Result<Loan<'a>, Error> {
    let own = Metadata {
        names: &[Some(height.into()), Some(width.into())],
        offset: Some(0),
        device: outer.device,
        ..outer.inner(const { &Signature::UNKNOWN.shape_list(Shapes::<P>::OWN) })
    };
    outer.constrain(own.lay_out(samples)?)
}

macro_rules! storage {
    ($([$($bound:tt)*] $container:ty = |$image:ident| $region:expr $(, $region_mut:expr)?;)*) => {$(
        #[diagnostic::do_not_recommend]
        impl<T: Element, P: Pixel<Subpixel = T> $($bound)*> Storage for ImageBuffer<P, $container> {
            const SIGNATURE: &'static Signature = &Signature::around(<$container as Storage>::SIGNATURE).shape_list(Shapes::<P>::OWN);

            #[inline]
            fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                let $image = self;
                lay_out::<P>(outer, $image.dimensions(), $region)
            }

            $(#[inline]
            fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
                let $image = self;
                lay_out::<P>(outer, $image.dimensions(), $region_mut)
            })?
        }
    )*};
}

storage! {
    [] Vec<T> = |image| Region::shared::<T>(image), Region::exclusive::<T>(image);
    [] Box<[T]> = |image| Region::shared::<T>(image), Region::exclusive::<T>(image);
    [] &mut [T] = |image| Region::shared::<T>(image), Region::exclusive::<T>(image);
    [] &[T] = |image| Region::shared::<T>(image);
    [] Arc<[T]> = |image| Region::shared::<T>(image);
    [+ Send + Sync + 'static] Buffer<T> = |image| image.as_raw().region(), buffer_region(image);
    [+ Send + Sync + 'static] BufferMut<T> = |image| image.as_raw().region(), buffer_mut_region(image);
}

/// An image never lends its container mutably, so it lends the owner on its buffer's behalf.
macro_rules! lender {
    ($Buffer:ident, $region:ident) => {
        impl<T: Element, P: Pixel<Subpixel = T> + Send + Sync> Lender
            for ImageBuffer<P, $Buffer<T>>
        {
            fn owner(&self) -> &Owner {
                self.as_raw().raw().owner()
            }

            fn vacate(&mut self) -> Owner {
                take_samples(self).vacate()
            }
        }

        #[inline]
        fn $region<T: Element, P: Pixel<Subpixel = T> + Send + Sync + 'static>(
            image: &mut ImageBuffer<P, $Buffer<T>>,
        ) -> Region<'_> {
            let raw = image.as_raw().raw();
            let (place, writable) = (raw.place::<T>(), raw.is_writable());
            // SAFETY: these are the parts of the buffer's own exclusive region. The image is the
            // only way to the buffer, and vacating it moves out that buffer's owner.
            unsafe { Region::new(place, ElementType::of::<T>(), writable, Link::Exclusive(image)) }
        }
    };
}

lender!(Buffer, buffer_region);
lender!(BufferMut, buffer_mut_region);

exports!([P: Pixel, C: Deref<Target = [P::Subpixel]>] ImageBuffer<P, C>, "ImageBuffer": IntoDlpack, AsDlpack, AsDlpackMut);

macro_rules! each_variant {
    ($image:ident.$lend:ident($outer:ident)) => {
        match $image {
            DynamicImage::ImageLuma8(image) => image.$lend($outer),
            DynamicImage::ImageLumaA8(image) => image.$lend($outer),
            DynamicImage::ImageRgb8(image) => image.$lend($outer),
            DynamicImage::ImageRgba8(image) => image.$lend($outer),
            DynamicImage::ImageLuma16(image) => image.$lend($outer),
            DynamicImage::ImageLumaA16(image) => image.$lend($outer),
            DynamicImage::ImageRgb16(image) => image.$lend($outer),
            DynamicImage::ImageRgba16(image) => image.$lend($outer),
            DynamicImage::ImageRgb32F(image) => image.$lend($outer),
            DynamicImage::ImageRgba32F(image) => image.$lend($outer),
            other => Err(unknown_colour(other)),
        }
    };
}

#[cold]
fn unknown_colour(image: &DynamicImage) -> Error {
    let colour = image.color();
    error!(
        DataType,
        remedy = Remedy::in_rust("export its `ImageBuffer`"),
        "expected a known colour type, got {colour:?}"
    )
}

#[diagnostic::do_not_recommend]
impl Storage for DynamicImage {
    const SIGNATURE: &'static Signature = &Signature {
        host_only: true,
        access: Access::Writable,
        adopts: false,
        ..Signature::UNKNOWN
    };

    fn lend<'a>(&'a self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        each_variant!(self.lend(outer))
    }

    fn lend_mut<'a>(&'a mut self, outer: &Metadata<'_>) -> Result<Loan<'a>, Error> {
        each_variant!(self.lend_mut(outer))
    }
}

exports!([] DynamicImage, "DynamicImage": IntoDlpack, AsDlpack, AsDlpackMut);

impl<P: Pixel, C> Container for ImageBuffer<P, C> {}
