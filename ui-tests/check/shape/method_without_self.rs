use dlpack_runtime::{Buffer, IntoDlpack};

#[derive(IntoDlpack)]
#[dlpack(shape = [rows(), 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

impl Image {
    fn rows(&self) -> usize {
        self.pixels.len() / 3
    }
}

fn main() {}
