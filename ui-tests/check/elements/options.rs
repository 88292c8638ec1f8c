use bytemuck::{Pod, Zeroable};
use dlpack_runtime::Element;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
#[dlpack(shape = [2])]
struct Point {
    x: f32,
    y: f32,
}

fn main() {}

// advice: put it on the tensor type
// - #[dlpack(shape = [2])]
// +
// - fn main
// + #[derive(IntoDlpack, FromDlpack)] #[dlpack(shape = [2])] struct One(#[dlpack(data)] Buffer<Point>); fn main
#[test]
fn mended() {
    assert_eq!(crosses::<One, f32>(&[2]).0[0].y, 1.0);
}
