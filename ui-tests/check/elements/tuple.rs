use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, 2])]
struct Path {
    #[dlpack(data)]
    points: Vec<(f32, f32)>,
}

fn main() {}

// advice: arrays of numbers
// - Vec<(f32, f32)>
// + Buffer<[f32; 2]>
#[test]
fn mended() {
    assert_eq!(crosses::<Path, f32>(&[2, 2]).points[1], [2.0, 3.0]);
}
