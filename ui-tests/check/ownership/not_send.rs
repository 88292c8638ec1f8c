use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    camera: std::rc::Rc<str>,
}

fn main() {}
