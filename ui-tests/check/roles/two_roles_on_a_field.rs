use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape, strides)]
    shape: [usize; 2],
}

fn main() {}

// advice: move `strides` to another field
// - shape, strides
// + shape
// - [usize; 2],
// + [usize; 2], #[dlpack(strides)] strides: [usize; 2],
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).strides, [3, 1]);
}
