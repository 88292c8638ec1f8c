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
