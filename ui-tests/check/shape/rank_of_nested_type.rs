use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Plane {
    #[dlpack(data)]
    samples: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[derive(FromDlpack)]
#[dlpack(shape = [_, _, 3])]
struct Image {
    #[dlpack(data)]
    plane: Plane,
}

fn main() {}

// advice: give both one entry for each axis
// - _, _, 3
// + _, 3
#[test]
fn mended() {
    exports::<u8>(imported::<Image, u8>(&[2, 3]).plane, &[2, 3]);
}
