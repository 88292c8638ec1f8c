use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(order = "F")]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 2],
}

fn main() {}

// advice: remove `order`
// - #[dlpack(order = "F")]
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
