use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_], read_only = true)]
struct Image {
    #[dlpack(data)]
    pixels: Buffer<u8>,
}

fn main() {}

// advice: write `read_only` alone
// - read_only = true
// + read_only
#[test]
fn mended() {
    assert!(crosses::<Image, u8>(&[6]).into_dlpack().unwrap().is_read_only());
}
