use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [batch, height, width])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: `_` for any size
// - batch
// + _
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 4, 3]);
}
