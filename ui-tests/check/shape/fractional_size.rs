use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

const SCALE: f32 = 1.5;

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, SCALE])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: use an integer type, such as `usize`
// - f32 = 1.5
// + usize = 3
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
