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
