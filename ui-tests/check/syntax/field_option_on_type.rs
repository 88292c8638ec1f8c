use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], copy)]
struct Image {
    #[dlpack(data)]
    pixels: Vec<u8>,
}

fn main() {}

// advice: `copy` belongs on a field: move `#[dlpack(data, copy)]` there
// - , copy
// +
// - (data)
// + (data, copy)
#[test]
fn mended() {
    crosses::<Image, u8>(&[6]);
}
