use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width * 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: write `self.width`
// advice: add `#[dlpack(from = Raw)]`
// + #[derive(FromDlpack)] struct Raw(#[dlpack(data)] Buffer<u8>, #[dlpack(shape)] [usize; 2]);
// + impl From<Raw> for Image {
// + fn from(Raw(pixels, [height, row]): Raw) -> Self { Self { pixels, height, width: row / 3 } }
// + }
// - width * 3]
// + self.width * 3], from = Raw
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 6]).width, 2);
}
