use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = 16)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: for one axis write `shape = [16]`
// - 16
// + [16]
#[test]
fn mended() {
    crosses::<Image, u8>(&[16]);
}
