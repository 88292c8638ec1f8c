use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

const RANK: usize = 3;
type Dims = [usize; RANK];
type Steps = [isize; RANK - 1];

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: Dims,
    #[dlpack(strides)]
    strides: Steps,
}

fn main() {}

// advice: give both one entry for each axis
// - RANK - 1
// + RANK
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 4, 3]);
}
