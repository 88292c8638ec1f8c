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

// advice: use a number, an array of numbers, or another `Element`
// - y: ()
// + y: f32
#[test]
fn mended() {
    assert_eq!(crosses::<Cloud, f32>(&[3, 2]).0[2].y, 5.0);
}
