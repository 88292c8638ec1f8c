use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [height, widht], builder)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    height: usize,
    width: usize,
}

fn main() {
    let _ = Image::builder().pixels(vec![0; 6]).height(2).width(3).build();
}
