use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(data = &self.pixels[..])]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
