use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Plane {
    #[dlpack(data)]
    samples: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(order = "F")]
struct Image {
    #[dlpack(data)]
    plane: Plane,
}

fn main() {}

// advice: remove `order`
// - #[dlpack(order = "F")]
// +
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
