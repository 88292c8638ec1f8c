use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape: [height, width])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: as in `shape = [height, width, 3]`
// - shape:
// + shape =
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
