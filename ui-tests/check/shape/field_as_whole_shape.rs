use dlpack_runtime::{Buffer, IntoDlpack};

#[derive(IntoDlpack)]
#[dlpack(shape = dims)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    dims: [usize; 2],
}

fn main() {}
