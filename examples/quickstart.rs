//! Shares a type of our own with ndarray, takes it back, and shows a refusal. Nothing is copied.

#![forbid(unsafe_code)]

use dlpack_runtime::{Buffer, Error, FromDlpack, IntoDlpack};
use ndarray::{ArrayViewMut3, Axis};

#[derive(Debug, IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() -> Result<(), Error> {
    let image = Image { pixels: vec![0; 480 * 640 * 3].into(), height: 480, width: 640 };
    let address = image.pixels.as_ptr();
    println!("our Image is at     {address:p}");

    // ndarray knows nothing of `Image`. NumPy, PyTorch or a C library would take the same tensor.
    let mut tensor = image.into_dlpack()?;
    let mut array = ArrayViewMut3::<u8>::from_dlpack(tensor.view_mut()?)?;
    println!("ndarray sees it at  {:p} as {:?}, and paints it red", array.as_ptr(), array.shape());
    assert_eq!(array.as_ptr(), address);
    array.index_axis_mut(Axis(2), 0).fill(255);

    let Image { pixels, .. } = Image::from_dlpack(tensor)?;
    println!(
        "it comes back at    {:p}, and its first pixel is {:?}",
        pixels.as_ptr(),
        &pixels[..3]
    );
    assert_eq!((pixels.as_ptr(), &pixels[..3]), (address, &[255, 0, 0][..]));

    // A tensor that does not fit is refused, and handed back.
    let floats = ndarray::Array3::<f64>::zeros((480, 640, 3)).into_dlpack()?;
    let rejected = Image::from_dlpack(floats).unwrap_err();
    println!("\n{rejected}");
    assert_eq!(rejected.into_inner().shape(), [480, 640, 3]);
    Ok(())
}
