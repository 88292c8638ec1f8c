use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], read_only = true)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}
