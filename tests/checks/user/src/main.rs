//! The main job: a type of the user's own crosses as a tensor and comes back, with no copy.

#![forbid(unsafe_code)]

use dlpack_runtime::{
    AsDlpackMut, Device, Error, FromDlpack, FromTensors, IntoDlpack, IntoTensors,
};
use user::{Album, AnyImage, Image, Labelled, Planes, Window};

fn main() -> Result<(), Error> {
    let pixels = Vec::from_iter(0..6_u8);
    let address = pixels.as_ptr();
    let image = Image::builder().pixels(pixels.into()).device(Device::CPU).height(1).width(2);
    let tensor = image.build()?.into_dlpack()?;
    assert_eq!(tensor.shape(), [1, 2, 3]);

    let rejected = Image::<f32>::from_dlpack(tensor).unwrap_err();
    assert!(rejected.to_string().contains("float32[height, width, 3], got uint8[1, 2, 3]"));
    let AnyImage::Byte(image) = AnyImage::from_dlpack(rejected.into_inner())? else {
        panic!("bytes came back as floats");
    };
    let album = Album { pages: vec![Labelled { image, edges: Some(vec![0, 1, 2]), width: 2 }] };
    let image = Album::from_tensors(album.into_tensors()?)?.pages.remove(0).image;
    assert_eq!(image.pixels.as_ptr(), address);
    assert_eq!(Planes::from_dlpack(image.into_dlpack()?)?.samples, [0, 3, 1, 4, 2, 5]);

    let mut samples = [0; 2];
    Window { samples: &mut samples }.as_dlpack_mut()?.into_slice::<i16>()?[1] = 7;
    assert_eq!(samples, [0, 7]);

    println!("the image crossed and came back at the same address");
    Ok(())
}
