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
