use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = (height, width))]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: a list takes square brackets: `shape = [height, width]`
// - (height, width)
// + [height, width]
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
