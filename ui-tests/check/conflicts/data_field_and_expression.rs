use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(data = &self.pixels[..])]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: keep one
// - #[dlpack(data)]
// +
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6), shape: [2, 3] }, &[2, 3]);
}
