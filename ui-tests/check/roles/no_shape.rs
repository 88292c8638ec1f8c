use dlpack_runtime::{Buffer, IntoDlpack};

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}
