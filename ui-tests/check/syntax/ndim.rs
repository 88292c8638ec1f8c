use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(ndim = 2)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: Vec<usize>,
}

fn main() {}

// advice: an array as the `shape` field
// - #[dlpack(ndim = 2)]
// +
// - Vec<usize>
// + [usize; 2]
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
    assert!(Image::from_dlpack(ramp::<u8>(&[6])).is_err());
}

// advice: an entry for each axis in `shape = [...]`
// - ndim = 2
// + shape = [_, _]
#[test]
fn mended_2() {
    crosses::<Image, u8>(&[2, 3]);
    assert!(Image::from_dlpack(ramp::<u8>(&[6])).is_err());
}
