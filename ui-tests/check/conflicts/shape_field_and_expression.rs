use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = self.dims())]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
