use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 65],
}

fn main() {}

// advice: merge some axes
// - 65
// + 64
#[test]
fn mended() {
    crosses::<Image, u8>(&[1; 64]);
}
