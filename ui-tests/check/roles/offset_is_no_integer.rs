use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(offset)]
    start: Option<usize>,
}

fn main() {}
