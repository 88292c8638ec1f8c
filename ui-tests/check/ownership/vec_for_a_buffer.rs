use dlpack_runtime::{Buffer, IntoDlpack};

#[derive(IntoDlpack)]
#[dlpack(shape = [height, width, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn make() -> Image {
    Image { pixels: vec![0; 3], height: 1, width: 1 }
}

fn main() {}

// advice: call `Into::into` on this expression
// - [0; 3]
// + [0, 1, 2].into()
#[test]
fn mended() {
    exports::<u8>(make(), &[1, 1, 3]);
}
