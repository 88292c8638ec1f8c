use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: put `#[dlpack(data)]` on the field that holds the elements
// - pixels:
// + #[dlpack(data)] pixels:
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
