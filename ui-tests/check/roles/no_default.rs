use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

struct Camera;

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(default)]
    camera: Camera,
}

fn main() {}

// advice: consider annotating `Camera` with `#[derive(Default)]`
// - struct Camera
// + #[derive(Default)] struct Camera
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
