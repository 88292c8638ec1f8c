use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    #[dlpack(skip)]
    name: String,
}

fn main() {}

// advice: did you mean `default`?
// - skip
// + default
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).name, "");
}
