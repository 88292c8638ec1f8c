use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(from = Image)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: remove `from`
// - #[dlpack(from = Image)]
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
