use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..batch])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
    batch: Vec<usize>,
}

fn main() {}

// advice: end the list with `..element`
// - ..batch
// + ..batch, ..element
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).batch, [2]);
}
