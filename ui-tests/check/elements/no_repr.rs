use dlpack_runtime::Element;

#[derive(Clone, Copy, Element)]
struct Point {
    x: f32,
    y: f32,
}

fn main() {}

// advice: add `#[repr(C)]`
// - struct
// + #[derive(bytemuck::Pod, bytemuck::Zeroable)] #[repr(C)] struct
#[test]
fn mended() {
    exports::<f32>(vec![Point { x: 0.0, y: 1.0 }], &[1, 2]);
}
