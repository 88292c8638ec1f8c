use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 3], strides = [pitch, 1])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
    pitch: usize,
}

fn main() {}

// advice: give both one entry for each axis
// - pitch, 1]
// + pitch, 3, 1]
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 4, 3]).pitch, 12);
}
