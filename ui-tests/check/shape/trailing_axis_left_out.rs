use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, width])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: end it with 3, as in `[height, width, 3]`
// - width]
// + width, 3]
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 4, 3]).width, 4);
}
