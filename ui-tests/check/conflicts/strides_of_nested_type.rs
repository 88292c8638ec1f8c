use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Plane {
    #[dlpack(data)]
    samples: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    plane: Plane,
    #[dlpack(strides)]
    strides: [isize; 2],
}

fn main() {}

// advice: remove `strides`
// - #[dlpack(strides)]
// - strides: [isize; 2],
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
