use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(offset)]
    start: Option<usize>,
}

fn main() {}

// advice: use a type such as `usize`
// - Option<usize>
// + usize
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).start, 0);
}
