use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [..element, len])]
struct Row {
    #[dlpack(data)]
    pixels: Buffer<[u8; 3]>,
    len: usize,
}

fn main() {}

// advice: move `..element` to the end of the list
// - ..element, len
// + len, ..element
#[test]
fn mended() {
    assert_eq!(crosses::<Row, u8>(&[2, 3]).len, 2);
}
