use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 4])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
    height: usize,
    width: usize,
}

fn main() {}
