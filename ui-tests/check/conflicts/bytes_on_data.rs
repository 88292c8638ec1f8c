use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data, bytes)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: as in `#[dlpack(strides, bytes)]`
// - data, bytes
// + data
// - [usize; 2],
// + [usize; 2], #[dlpack(strides, bytes)] strides: [usize; 2],
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).strides, [3, 1]);
}

// advice: put `bytes` on the type
// - data, bytes
// + data
// - struct Image {
// + #[dlpack(strides = [pitch, 1], bytes)] struct Image { pitch: usize,
#[test]
fn mended_2() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).pitch, 3);
}
