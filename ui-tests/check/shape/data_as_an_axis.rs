use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [pixels])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: name an integer field, or write `_`
// - [pixels]
// + [_]
#[test]
fn mended() {
    crosses::<Image, u8>(&[6]);
}
