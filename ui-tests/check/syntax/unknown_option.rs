use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], transposed)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: expected one of
// - transposed
// + order = "F"
#[test]
fn mended() {
    crosses::<Image, u8>(&[6]);
}
