use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..., 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

fn main() {}

// advice: write `..` for any number of axes
// - ...
// + ..
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 4, 3]);
}
