use dlpack_runtime::IntoDlpack;

#[derive(IntoDlpack)]
#[dlpack(remote = "String")]
struct Text {
    bytes: Vec<u8>,
}

fn main() {}

// advice: derive on a struct that holds the other crate's type
// - remote = "String"
// + data = self.0.as_bytes(), shape = [self.0.len()]
// - {
// - bytes: Vec<u8>,
// - }
// + (String);
#[test]
fn mended() {
    exports::<u8>(Text("\0\u{1}".into()), &[2]);
}
