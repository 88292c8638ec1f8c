use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(python)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
