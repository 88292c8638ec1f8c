use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Buffer<f32>,
}

fn read(values: Vec<f32>) -> Row {
    Row::from_dlpack(values.into_dlpack()).unwrap()
}

fn main() {}

// advice: consider using `Result::expect`
// - into_dlpack()
// + into_dlpack().expect("a vector exports")
#[test]
fn mended() {
    exports::<f32>(read(count(3)), &[3]);
}
