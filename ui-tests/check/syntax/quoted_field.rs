use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], data = "values")]
struct Row {
    values: Buffer<f32>,
}

fn main() {}

// advice: put `#[dlpack(data)]` on `values` and remove this `data`
// - , data = "values"
// +
// - values:
// + #[dlpack(data)] values:
#[test]
fn mended() {
    crosses::<Row, f32>(&[3]);
}
