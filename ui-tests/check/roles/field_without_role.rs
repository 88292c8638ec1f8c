use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
    name: String,
}

fn main() {}

// advice: add `#[dlpack(default)]`
// - name:
// + #[dlpack(default)] name:
#[test]
fn mended() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).name, "");
}

// advice: `#[dlpack(default = ...)]`
// - name:
// + #[dlpack(default = "left".into())] name:
#[test]
fn mended_2() {
    assert_eq!(crosses::<Image, u8>(&[2, 3]).name, "left");
}
