use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    height: usize,
    #[dlpack(shape)]
    width: usize,
}

fn main() {}

// advice: for a field per axis write `#[dlpack(shape = [height, width])]` on the type
// - #[dlpack(shape)]
// - height: usize,
// - #[dlpack(shape)]
// + height: usize,
// - struct
// + #[dlpack(shape = [height, width])] struct
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).width, 3);
}
