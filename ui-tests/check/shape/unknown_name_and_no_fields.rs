use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [len])]
struct Row(#[dlpack(data)] Buffer<u8>);

fn main() {}

// advice: write a constant
// - [len]
// + [3]
#[test]
fn mended() {
    crosses::<Row, u8>(&[3]);
}

// advice: `_`, or an expression over `self`
// - [len]
// + [_]
#[test]
fn mended_2() {
    crosses::<Row, u8>(&[3]);
}
