use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(FromDlpack)]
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

// advice: derive `IntoDlpack` or `AsDlpack` on it too
// - derive(FromDlpack)
// + derive(IntoDlpack, FromDlpack)
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
