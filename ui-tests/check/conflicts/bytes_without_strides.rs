use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(bytes)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 2],
}

fn main() {}

// advice: for a field write `#[dlpack(strides, bytes)]`
// - #[dlpack(bytes)]
// +
// - (strides)
// + (strides, bytes)
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).strides, [3, 1]);
}
