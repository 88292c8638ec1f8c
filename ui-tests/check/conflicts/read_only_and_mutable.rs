use dlpack_runtime::{AsDlpack, AsDlpackMut};

#[derive(AsDlpack, AsDlpackMut)]
#[dlpack(read_only)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
