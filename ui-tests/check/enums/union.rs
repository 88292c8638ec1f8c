use dlpack_runtime::{FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
union Samples {
    bytes: [u8; 4],
    float: f32,
}

fn main() {}

// advice: derive on a struct or an enum
// - union Samples {
// - bytes: [u8; 4],
// - float: f32,
// + enum Samples { Bytes(Buffer<u8>), Float(Buffer<f32>),
#[test]
fn mended() {
    assert!(matches!(crosses::<Samples, f32>(&[2]), Samples::Float(_)));
}
