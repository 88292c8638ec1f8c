use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack)]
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
}

fn main() {}

// advice: derive `FromDlpack` on it
// - derive(IntoDlpack)
// + derive(IntoDlpack, FromDlpack)
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
