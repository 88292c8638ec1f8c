use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
