use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width], order = "HWC")]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: remove `order`
// - , order = "HWC"
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
