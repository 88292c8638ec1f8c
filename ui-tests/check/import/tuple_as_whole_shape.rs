use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = size)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    size: (usize, usize),
}

fn main() {}

// advice: make the tuple an array, put `#[dlpack(shape)]` on `size` and remove `shape = size`
// - #[dlpack(shape = size)]
// +
// - size: (usize, usize)
// + #[dlpack(shape)] size: [usize; 2]
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
