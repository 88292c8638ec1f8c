use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [len])]
struct Row {
    #[dlpack(data)]
    values: Buffer<u8>,
    len: usize,
    #[dlpack(offset)]
    start: usize,
    #[dlpack(offset)]
    end: usize,
}

fn main() {}

// advice: remove one
// - #[dlpack(offset)]
// - end: usize,
// +
#[test]
fn mended() {
    crosses::<Row, u8>(&[3]);
}
