use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
struct Image {
    #[dlpack(data, read_only)]
    pixels: Buffer<u8>,
    #[dlpack(shape)]
    shape: [usize; 2],
}

fn main() {}

// advice: `read_only` belongs on the type: move `#[dlpack(read_only)]` there
// - , read_only
// +
// - struct
// + #[dlpack(read_only)] struct
#[test]
fn mended() {
    assert!(crosses::<Image, u8>(&[2, 3]).into_dlpack().unwrap().is_read_only());
}
