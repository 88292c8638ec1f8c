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

// advice: did you mean `width`?
// - widht
// + width
#[test]
fn mended() {
    exports::<u8>(Image::builder().pixels(count(6)).height(2).width(3).build().unwrap(), &[2, 3]);
}
