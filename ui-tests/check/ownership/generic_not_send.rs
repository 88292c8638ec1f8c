use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
struct Image<T> {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    tag: T,
}

fn export(image: Image<std::rc::Rc<str>>) {
    let _ = IntoDlpack::into_dlpack(image);
}

fn main() {}
