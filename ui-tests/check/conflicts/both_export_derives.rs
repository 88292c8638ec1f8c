use dlpack_runtime::{AsDlpack, IntoDlpack};

#[derive(IntoDlpack, AsDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
