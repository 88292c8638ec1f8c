use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data, bytes)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
