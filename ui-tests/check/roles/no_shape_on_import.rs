use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}
