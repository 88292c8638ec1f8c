use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [f32; 2],
}

fn main() {}

// advice: of integers
// - f32
// + u32
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
