use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..batch, batch])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    batch: Vec<usize>,
}

fn main() {}

// advice: name another field here
// - , batch])]
// - struct Image {
// + , width])] struct Image { width: usize,
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).width, 3);
}
