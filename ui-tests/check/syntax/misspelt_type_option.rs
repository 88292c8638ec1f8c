use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], readonly)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: did you mean `read_only`?
// - readonly
// + read_only
#[test]
fn mended() {
    assert!(crosses::<Image, u8>(&[6]).into_dlpack().unwrap().is_read_only());
}
