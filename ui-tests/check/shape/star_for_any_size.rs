use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [*, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: write `_`
// - *
// + _
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
