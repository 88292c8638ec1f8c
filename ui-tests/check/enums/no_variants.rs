use dlpack_runtime::FromDlpack;

#[derive(FromDlpack)]
enum Frame {}

fn main() {}

// advice: a variant that holds a tensor
// - Frame {}
// + Frame { U8(Buffer<u8>) }
#[test]
fn mended() {
    let Frame::U8(bytes) = imported::<Frame, u8>(&[2]);
    assert_eq!(*bytes, [0, 1]);
}
