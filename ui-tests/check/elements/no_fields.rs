use bytemuck::{Pod, Zeroable};
use dlpack_runtime::Element;

#[derive(Clone, Copy, Pod, Zeroable, Element)]
#[repr(C)]
struct Nothing;

fn main() {}
