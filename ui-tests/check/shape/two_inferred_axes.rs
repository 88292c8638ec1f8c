use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, _, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}
