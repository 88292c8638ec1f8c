use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    #[dlpack(default)]
    width: usize,
}

fn main() {}

// advice: remove `default`
// - #[dlpack(default)]
// +
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).width, 3);
}
