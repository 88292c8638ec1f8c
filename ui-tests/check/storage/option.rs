use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: Option<Vec<f32>>,
}

fn main() {}

// advice: use a `Buffer<T>`, which may be empty
// - Option<Vec<f32>>
// + Buffer<f32>
#[test]
fn mended() {
    exports::<f32>(Row { values: count(0).into() }, &[0]);
}

// advice: `#[dlpack(data = self.values.as_deref().ok_or("no data")?)]`
// - struct Row {
// - #[dlpack(data)]
// + #[dlpack(data = self.values.as_deref().ok_or("no data")?)] struct Row {
#[test]
fn mended_2() {
    exports::<f32>(Row { values: Some(count(3)) }, &[3]);
    assert!(Row { values: None }.into_dlpack().is_err());
}
