use dlpack_runtime::{Buffer, IntoDlpack};

#[derive(IntoDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: on the type `#[dlpack(shape = [height, width])]`
// - struct
// + #[dlpack(shape = [height, width])] struct
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6).into(), height: 2, width: 3 }, &[2, 3]);
}
