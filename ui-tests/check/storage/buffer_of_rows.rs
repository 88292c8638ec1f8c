use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Buffer<Vec<f32>>,
}

fn main() {}

// advice: keep them end to end in a `Buffer<T>`, which `rows.concat().into()` makes
// - Vec<f32>
// + f32
#[test]
fn mended() {
    exports::<f32>(Row { values: [vec![0.0], vec![1.0]].concat().into() }, &[2]);
}
