use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: f32,
}

fn main() {}

// advice: use a type such as `usize`
// - f32
// + usize
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
