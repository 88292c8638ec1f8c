use dlpack_runtime::AsDlpack;

#[derive(AsDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn rank(image: Image) -> usize {
    let view = image.as_dlpack().unwrap();
    drop(image);
    view.shape().len()
}

fn main() {}
