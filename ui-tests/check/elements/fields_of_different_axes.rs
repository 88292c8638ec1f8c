use bytemuck::{Pod, Zeroable};
use dlpack_runtime::Element;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
struct Vertex {
    position: [f32; 3],
    texture: [f32; 2],
}

fn main() {}
