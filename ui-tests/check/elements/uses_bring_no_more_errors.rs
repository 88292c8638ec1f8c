use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable, Element)]
#[repr(C)]
struct Point {
    x: f32,
    y: (),
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, 2])]
struct Cloud(#[dlpack(data)] Buffer<Point>);

fn main() {}
