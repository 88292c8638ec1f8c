use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, u64::MAX])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: write a smaller number
// - u64::MAX
// + 3
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
