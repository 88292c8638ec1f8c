use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..batch, ..sizes])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    batch: Vec<usize>,
    sizes: Vec<usize>,
}

fn main() {}

// advice: keep one entry with `..`, and list the other axes one by one
// - ..sizes
// + height, width
// - sizes: Vec<usize>
// + height: usize, width: usize
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[4, 2, 3]).batch, [4]);
}
