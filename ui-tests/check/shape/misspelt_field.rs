use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, widht])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}
