use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [dims[0], dims[1]])]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    dims: [usize; 2],
}

fn main() {}

// advice: write `self.dims`
// advice: put `#[dlpack(shape)]` on an array in place of `shape = ...`
// - #[dlpack(shape = [dims[0], dims[1]])]
// +
// - dims:
// + #[dlpack(shape)] dims:
#[test]
fn mended() {
    crosses::<Image, u8>(&[2, 3]);
}
