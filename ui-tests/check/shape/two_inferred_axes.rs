use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, _, 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: name fields in place of the others
// - _, _, 3])]
// - struct Image {
// + _, width, 3])] struct Image { width: usize,
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 4, 3]);
}

// advice: add a `#[dlpack(shape)]` field
// - Buffer<u8>,
// + Buffer<u8>, #[dlpack(shape)] shape: [usize; 3],
#[test]
fn mended_2() {
    crosses::<Image, u8>(&[2, 4, 3]);
}
