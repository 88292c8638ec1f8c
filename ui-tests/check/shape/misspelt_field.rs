use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [height, widht])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: did you mean `width`?
// - widht
// + width
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).width, 3);
}
