use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
#[dlpack(shape = [height, width], builder)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}
