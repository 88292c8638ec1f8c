use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
}

fn main() {}
