use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [None, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: `_` stands for any size
// - None
// + _
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
