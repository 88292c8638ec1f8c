use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
