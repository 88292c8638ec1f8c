use dlpack_runtime::{Buffer, IntoDlpack};

#[derive(IntoDlpack)]
#[dlpack(shape = dims)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    dims: [usize; 2],
}

fn main() {}

// advice: put `#[dlpack(shape)]` on `dims` and remove `shape = dims`
// - #[dlpack(shape = dims)]
// +
// - dims:
// + #[dlpack(shape)] dims:
#[test]
fn mended() {
    exports::<u8>(Image { pixels: count(6).into(), dims: [2, 3] }, &[2, 3]);
}
