use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape(height, width))]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: `shape` needs a value here, as in `shape = [height, width, 3]`
// - shape(height, width)
// + shape = [height, width]
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
