use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_])]
struct Table {
    #[dlpack(data)]
    rows: Vec<Vec<f32>>,
}

fn main() {}

// advice: `#[dlpack(data = &self.rows[row])]` on the type
// - struct Table {
// - #[dlpack(data)]
// + #[dlpack(data = &self.rows[1])] struct Table {
#[test]
fn mended() {
    exports::<f32>(Table { rows: vec![vec![], count(3)] }, &[3]);
}
