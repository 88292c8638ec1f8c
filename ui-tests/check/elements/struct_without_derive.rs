use dlpack_runtime::IntoDlpack;

struct Rgb {
    r: u8,
    g: u8,
    b: u8,
}

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Vec<Rgb>,
}

fn main() {}
