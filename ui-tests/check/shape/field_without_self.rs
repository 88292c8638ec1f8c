use dlpack_runtime::{Buffer, IntoDlpack};

#[derive(IntoDlpack)]
#[dlpack(shape = [height, width * 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: in an expression a field needs `self`: write `self.width`
// - width * 3
// + self.width * 3
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6).into(), height: 2, width: 1 }, &[2, 3]);
}
