use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(axis = 0)]
    height: usize,
    #[dlpack(axis = 1)]
    width: usize,
}

fn main() {}

// advice: list the fields in order on the type
// - #[dlpack(axis = 0)]
// +
// - #[dlpack(axis = 1)]
// +
// - struct
// + #[dlpack(shape = [height, width])] struct
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
