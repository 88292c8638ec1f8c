use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3], strides = [pitch, 1])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
    pitch: usize,
}

fn main() {}
