use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [hieght, width], order = "f")]
struct Image {
    #[dlpack(data, cpy)]
    pixels: Vec<u8>,
    height: usize,
    width: usize,
}

fn main() {}

// advice: expected "C" for row-major or "F" for column-major
// advice: did you mean `copy`?
// advice: did you mean `height`?
// - "f"
// + "F"
// - cpy
// + copy
// - hieght
// + height
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).pixels, [0, 3, 1, 4, 2, 5]);
}
