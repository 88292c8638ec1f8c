use dlpack_runtime::{Buffer, Element, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image<T: Element> {
    #[dlpack(data)]
    pixels: Buffer<T>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(strides)]
    strides: [isize; 3],
}

fn main() {}

// advice: give both one entry for each axis
// - isize; 3
// + isize; 2
#[test]
fn mended() {
    crosses::<Image<u8>, u8>(&[2, 3]);
}
