use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], data = &self.values[..])]
struct Row {
    values: Buffer<u8>,
}

fn main() {}

// advice: put `#[dlpack(data)]` on a field in its place
// - , data = &self.values[..]
// +
// - values:
// + #[dlpack(data)] values:
#[test]
fn mended() {
    crosses::<Row, u8>(&[3]);
}
