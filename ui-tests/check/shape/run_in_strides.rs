use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(strides = [.., 1])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

fn main() {}

// advice: use a `#[dlpack(strides)]` field in its place
// - #[dlpack(strides = [.., 1])]
// +
// - Vec<usize>,
// + Vec<usize>, #[dlpack(strides)] strides: Vec<isize>,
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).strides, [3, 1]);
}
