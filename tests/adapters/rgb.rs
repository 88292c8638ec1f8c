//! The pixels of `rgb` as elements.

use std::fmt::Debug;

use dlpack_runtime::{Buffer, Element, ErrorKind, FromDlpack, IntoDlpack};
use dlpack_test_support::*;
use rgb::{Abgr, Argb, Bgr, Bgra, Gray, GrayAlpha, RGB8, Rgb, Rgba};

#[derive(IntoDlpack, FromDlpack)]
struct Image<P>(#[dlpack(data)] Buffer<P>, #[dlpack(shape)] [usize; 2]);

#[track_caller]
fn crosses<P: Element + Debug + PartialEq>(pixel: P, shape: &[i64], channels: &[u16]) {
    let pixels = vec![pixel; 2];
    let first = pixels.as_ptr();
    let tensor = Image(pixels.into(), [1, 2]).into_dlpack().unwrap();
    assert_eq!((tensor.shape(), values::<u16>(tensor.view())), (shape, channels.repeat(2)));
    let Image(pixels, sizes) = Image::<P>::from_dlpack(tensor).unwrap();
    assert_eq!((pixels.as_ptr(), &*pixels, sizes), (first, &[pixel; 2][..], [1, 2]));
}

#[test]
fn channels_are_the_last_axis_in_the_types_own_order() {
    let [r, g, b, a] = [1_u16, 2, 3, 4];
    crosses(Gray::new(r), &[1, 2], &[r]);
    crosses(GrayAlpha::new(r, a), &[1, 2, 2], &[r, a]);
    crosses(Rgb { r, g, b }, &[1, 2, 3], &[r, g, b]);
    crosses(Bgr { r, g, b }, &[1, 2, 3], &[b, g, r]);
    crosses(Rgba { r, g, b, a }, &[1, 2, 4], &[r, g, b, a]);
    crosses(Bgra { r, g, b, a }, &[1, 2, 4], &[b, g, r, a]);
    crosses(Argb { r, g, b, a }, &[1, 2, 4], &[a, r, g, b]);
    crosses(Abgr { r, g, b, a }, &[1, 2, 4], &[a, b, g, r]);
}

#[test]
fn another_number_of_channels_is_refused() {
    refuses::<Image<RGB8>>(tensor(ramp::<u8>(8), &[1, 2, 4]), ErrorKind::Shape, "uint8[1, 2, 4]");
}
