use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(bytes)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 3],
    #[dlpack(offset)]
    start: f32,
}

fn main() {}

// advice: for a field write `#[dlpack(strides, bytes)]`
// advice: use a type such as `usize`
// advice: give both one entry for each axis
// - #[dlpack(bytes)]
// +
// - (strides)
// + (strides, bytes)
// - isize; 3
// + isize; 2
// - f32
// + usize
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
