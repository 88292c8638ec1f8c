use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: (usize, usize),
}

fn main() {}

// advice: must be an array
// - (usize, usize)
// + [usize; 2]
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
