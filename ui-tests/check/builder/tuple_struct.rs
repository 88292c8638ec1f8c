use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_], builder)]
struct Row(#[dlpack(data)] Vec<f32>);

fn main() {}

// advice: give the fields names
// - (#[dlpack(data)] Vec<f32>);
// + { #[dlpack(data)] values: Vec<f32> }
#[test]
fn mended() {
    exports::<f32>(Row::builder().values(count(3)).build().unwrap(), &[3]);
}
