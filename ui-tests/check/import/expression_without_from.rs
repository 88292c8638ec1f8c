use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [self.size.1, self.size.0])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    size: (usize, usize),
}

fn main() {}

// advice: add `#[dlpack(from = Raw)]`
// + #[derive(FromDlpack)] struct Raw(#[dlpack(data)] Buffer<u8>, #[dlpack(shape)] [usize; 2]);
// + impl From<Raw> for Image {
// + fn from(Raw(pixels, [h, w]): Raw) -> Self { Self { pixels, size: (w, h) } }
// + }
// - struct Image
// + #[dlpack(from = Raw)] struct Image
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).size, (3, 2));
}
