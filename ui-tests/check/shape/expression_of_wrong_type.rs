use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = self.pixels.len())]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
}

fn main() {}
