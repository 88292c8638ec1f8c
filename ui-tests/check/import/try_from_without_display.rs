use dlpack_runtime::{Buffer, FromDlpack};

struct Empty;

#[derive(FromDlpack)]
#[dlpack(try_from = Buffer<u8>)]
struct First(u8);

impl TryFrom<Buffer<u8>> for First {
    type Error = Empty;

    fn try_from(bytes: Buffer<u8>) -> Result<Self, Empty> {
        bytes.first().copied().map(Self).ok_or(Empty)
    }
}

fn main() {}

// advice: the trait `std::fmt::Display` is not implemented for `Empty`
// + impl std::fmt::Display for Empty {
// + fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result { f.write_str("no bytes") }
// + }
#[test]
fn mended() {
    let refusal = First::from_dlpack(ramp::<u8>(&[0])).err().unwrap();
    assert_eq!(refusal.to_string(), "cannot import First: no bytes");
}
