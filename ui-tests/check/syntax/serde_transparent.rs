use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(transparent)]
struct Row(Buffer<u8>);

fn main() {}

// advice: remove it, and put `#[dlpack(data)]` on the field
// - transparent
// + shape = [_]
// - Row(
// + Row(#[dlpack(data)]
#[test]
fn mended() {
    crosses::<Row, u8>(&[3]);
}
