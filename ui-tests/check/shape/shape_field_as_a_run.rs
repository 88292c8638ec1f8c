use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..shape, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

fn main() {}

// advice: write `..` alone
// - ..shape
// + ..
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).shape, [2, 3]);
}

// advice: remove `shape` from the field
// - #[dlpack(shape)]
// +
#[test]
fn mended_2() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).shape, [2]);
}
