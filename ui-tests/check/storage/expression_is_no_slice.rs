use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(data = self.pixels.len())]
struct Image {
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
