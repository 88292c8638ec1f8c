use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
#[dlpack(shape = [height, width], builder)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: derive one of them too
// - derive(FromDlpack)
// + derive(FromDlpack, IntoDlpack)
#[test]
fn mended() {
    let image = Image::builder().pixels(count(6).into()).height(2).width(3);
    exports::<u8>(image.build().unwrap(), &[2, 3]);
}
