use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], dtype = "float32")]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn main() {}

// advice: remove `dtype`
// - , dtype = "float32"
// +
#[test]
fn mended() {
    crosses::<Row, f32>(&[3]);
}
