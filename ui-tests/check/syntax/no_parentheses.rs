use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: expected options in parentheses: `#[dlpack(...)]`
// - #[dlpack]
// + #[dlpack(read_only)]
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
