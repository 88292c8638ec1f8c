use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

struct Size {
    h: usize,
    w: usize,
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [size.h, size.w])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    size: Size,
}

fn main() {}

// advice: list an integer field for each axis
// - size.h, size.w
// + h, w
// - size: Size,
// + h: usize, w: usize,
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).w, 3);
}

// advice: write `self.size`
// advice: add `#[dlpack(from = Raw)]`
// + #[derive(FromDlpack)] struct Raw(#[dlpack(data)] Buffer<u8>, #[dlpack(shape)] [usize; 2]);
// + impl From<Raw> for Image {
// + fn from(Raw(pixels, [h, w]): Raw) -> Self { Self { pixels, size: Size { h, w } } }
// + }
// - size.h, size.w]
// + self.size.h, self.size.w], from = Raw
#[test]
fn mended_2() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).size.w, 3);
}
