use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
}

fn main() {}

// advice: end it with 3, as in `[height, width, 3]`
// - []
// + [3]
#[test]
fn mended() {
    assert_eq!(*crosses::<Image, u8>(&[3]).pixels, [[0, 1, 2]]);
}
