use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = ["height", "width", 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: write `height`
// advice: write `width`
// - "height", "width"
// + height, width
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 4, 3]).width, 4);
}
