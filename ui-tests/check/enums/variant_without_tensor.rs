use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Plane {
    #[dlpack(data)]
    samples: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

#[derive(IntoDlpack, FromDlpack)]
enum Frame {
    Gray(Plane),
    Missing,
}

fn main() {}

// advice: derive on a struct, and write `Missing(ThatStruct)`
// - Missing,
// + Missing(Plane),
#[test]
fn mended() {
    exports::<u8>(Frame::Missing(imported::<Plane, u8>(&[2, 3])), &[2, 3]);
}
