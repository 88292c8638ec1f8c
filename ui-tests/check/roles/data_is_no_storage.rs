use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: String,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}
