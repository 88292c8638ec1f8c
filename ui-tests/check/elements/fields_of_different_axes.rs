use bytemuck::{Pod, Zeroable};
use dlpack_runtime::Element;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    texture: [f32; 2],
}

fn main() {}

// advice: change it, or keep it in a tensor of its own
// - [f32; 2]
// + [f32; 3]
#[test]
fn mended() {
    exports::<f32>(
        vec![Vertex { position: [0.0, 1.0, 2.0], texture: [3.0, 4.0, 5.0] }],
        &[1, 2, 3],
    );
}
