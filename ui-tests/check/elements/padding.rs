use dlpack_runtime::Element;

#[derive(Clone, Copy, Element)]
#[repr(C, align(16))]
struct Point {
    x: f32,
    y: f32,
    z: f32,
}

fn main() {}

// advice: remove `align`
// - Element)]
// - #[repr(C, align(16))]
// + Element, bytemuck::Pod, bytemuck::Zeroable)] #[repr(C)]
#[test]
fn mended() {
    exports::<f32>(vec![Point { x: 0.0, y: 1.0, z: 2.0 }], &[1, 3]);
}

// advice: fill the gap with a field
// - Element)]
// + Element, bytemuck::Pod, bytemuck::Zeroable)]
// - z: f32,
// + z: f32, w: f32,
#[test]
fn mended_2() {
    exports::<f32>(vec![Point { x: 0.0, y: 1.0, z: 2.0, w: 3.0 }], &[1, 4]);
}
