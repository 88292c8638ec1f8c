use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, channels = 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: write `3` alone
// - channels = 3
// + 3
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 4, 3]);
}
