use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
#[dlpack(from = 3)]
struct Len(usize);

impl From<Buffer<u8>> for Len {
    fn from(bytes: Buffer<u8>) -> Self {
        Self(bytes.len())
    }
}

fn main() {}

// advice: expected a name, as in `from = Raw`
// - from = 3
// + from = Buffer<u8>
#[test]
fn mended() {
    assert_eq!(imported::<Len, u8>(&[3]).0, 3);
}
