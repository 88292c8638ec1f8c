use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, _, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: give both one entry for each axis
// - usize; 2
// + usize; 3
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 4, 3]);
}
