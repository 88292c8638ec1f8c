use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: add a `#[dlpack(shape)]` field
// - Buffer<u8>,
// + Buffer<u8>, #[dlpack(shape)] shape: [usize; 2],
#[test]
fn mended() {
    assert_eq!(imported::<Image, u8>(&[2, 3]).shape, [2, 3]);
}

// advice: `shape = [_]` for a vector
// - struct
// + #[dlpack(shape = [_])] struct
#[test]
fn mended_2() {
    assert_eq!(*imported::<Image, u8>(&[2]).pixels, [0, 1]);
}
