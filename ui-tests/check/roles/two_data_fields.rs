use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(data)]
    mask: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: remove one
// - #[dlpack(data)]
// - mask: Buffer<u8>,
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
