use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, 3 *])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
}

fn main() {}

// advice: this expression is unfinished
// - 3 *
// + 3 * 1
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
