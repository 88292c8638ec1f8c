use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], order = "F", order = "C")]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: remove one
// - , order = "C"
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[6]);
}
