use dlpack_runtime::Element;

#[derive(Clone, Copy, Element)]
#[repr(C, align(16))]
struct Point {
    x: f32,
    y: f32,
    z: f32,
}

fn main() {}
