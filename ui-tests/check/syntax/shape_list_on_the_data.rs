use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data, shape = [height, width])]
    pixels: Buffer<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: move `#[dlpack(shape = [height, width])]` there
// - , shape = [height, width]
// +
// - struct
// + #[dlpack(shape = [height, width])] struct
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
