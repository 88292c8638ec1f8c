use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], builder)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    build: u32,
}

fn main() {}

// advice: rename the field
// - build: u32
// + revision: u32
#[test]
fn mended() {
    exports::<u8>(Image::builder().pixels(count(3)).revision(1).build().unwrap(), &[3]);
}
