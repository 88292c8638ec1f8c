use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [-1, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: write `_` for an axis of any size
// - -1
// + _
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
