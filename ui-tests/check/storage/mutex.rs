use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Row {
    #[dlpack(data)]
    values: std::sync::Mutex<Vec<f32>>,
}

fn main() {}

// advice: `#[dlpack(data_mut = self.values.get_mut()?)]`
// - struct Row {
// - #[dlpack(data)]
// + #[dlpack(data_mut = self.values.get_mut()?)] struct Row {
#[test]
fn mended() {
    exports::<f32>(Row { values: count(3).into() }, &[3]);
}
