use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(data = &self.points[..self.count], shape = [_, 2])]
struct Cloud {
    points: Vec<[f32; 3]>,
    count: usize,
}

fn main() {}

// advice: write 3 there
// - _, 2
// + _, 3
#[test]
fn mended() {
    exports::<f32>(Cloud { points: vec![[0.0, 1.0, 2.0]; 2], count: 1 }, &[1, 3]);
}
