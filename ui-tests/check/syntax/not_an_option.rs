use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack([height, width])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: expected the name of an option, such as `data` or `shape`
// - ([height
// + (shape = [height
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
