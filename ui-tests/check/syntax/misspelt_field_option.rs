use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shpae)]
    shape: [usize; 2],
}

fn main() {}

// advice: did you mean `shape`?
// - shpae
// + shape
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
