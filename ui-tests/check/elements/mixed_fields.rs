use bytemuck::{Pod, Zeroable};
use dlpack_runtime::Element;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
    label: u32,
}

fn main() {}

// advice: change it, or keep it in a tensor of its own
// - u32
// + f32
#[test]
fn mended() {
    exports::<f32>(vec![Point { x: 0.0, y: 1.0, label: 2.0 }], &[1, 3]);
}
