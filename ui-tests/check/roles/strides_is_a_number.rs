use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    pitch: usize,
}

fn main() {}

// advice: `#[dlpack(strides = [pitch, 1])]`
// - #[dlpack(strides)]
// +
// - struct
// + #[dlpack(strides = [pitch, 1])] struct
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).pitch, 3);
}
