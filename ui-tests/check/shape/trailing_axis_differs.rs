use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width, 4])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: write 3 there
// - width, 4
// + width, 3
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 4, 3]).width, 4);
}
