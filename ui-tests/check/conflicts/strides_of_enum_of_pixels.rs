use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
enum Pixels {
    Rgb(Buffer<[u8; 3]>),
}

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Pixels,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 2],
}

fn main() {}

// advice: let each hold a derived type, and move `strides` and the shape into that
// - Rgb(Buffer<[u8; 3]>),
// + Rgb(Image),
// - pixels: Pixels,
// + pixels: Buffer<[u8; 3]>,
#[test]
fn mended() {
    let Pixels::Rgb(image) = crosses::<Pixels, u8>(&[2, 4, 3]);
    assert_eq!((image.shape, image.strides), ([2, 4], [4, 1]));
}
