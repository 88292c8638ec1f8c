use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], readonly)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}
