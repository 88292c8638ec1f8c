use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [height, width], builder)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    height: usize,
    width: usize,
    #[dlpack(default)]
    name: String,
}

fn main() {
    let _ = Image::builder().width(3).build();
}
