use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = self.pixels.len())]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
}

fn main() {}

// advice: use an array
// - self.pixels.len()
// + [self.pixels.len()]
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6) }, &[6]);
}
