use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(shape = [_, 0])]
struct Cloud {
    #[dlpack(data)]
    points: Vec<[f32; 0]>,
}

fn main() {}

// advice: give the array a length
// - _, 0]
// + _, 2]
// - f32; 0
// + f32; 2
#[test]
fn mended() {
    exports::<f32>(Cloud { points: vec![[0.0, 1.0]] }, &[1, 2]);
}
