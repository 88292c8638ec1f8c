use dlpack_runtime::Element;

#[derive(Clone, Copy, Element)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
}

fn main() {}

// advice: add `#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]`
// - Clone, Copy,
// + Clone, Copy, bytemuck::Pod, bytemuck::Zeroable,
#[test]
fn mended() {
    exports::<f32>(vec![Point { x: 0.0, y: 1.0 }], &[1, 2]);
}
