use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [.., 3])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: keep them in a field such as `batch: Vec<usize>`, and write `..batch`
// - .., 3])]
// - struct Image {
// + ..batch, 3])] struct Image { batch: Vec<usize>,
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
