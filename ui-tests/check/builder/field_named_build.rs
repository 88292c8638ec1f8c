use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], builder)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    build: u32,
}

fn main() {}
