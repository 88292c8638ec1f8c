use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [len, ..element], strides = [step, ..element])]
struct Row {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
    len: usize,
    step: usize,
}

fn main() {}

// advice: remove `..element`
// - step, ..element
// + step
#[test]
fn mended() {
    assert_eq!(crosses::<Row, u8>(&[2, 3]).step, 1);
}
