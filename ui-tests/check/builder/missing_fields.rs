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

// advice: call that field's setter before this
// - let _ = Image::builder().width(3).build();
// + exports::<u8>(Image::builder().width(3).pixels(count(6)).height(2).build().unwrap(), &[2, 3]);
#[test]
fn mended() {
    main();
}
