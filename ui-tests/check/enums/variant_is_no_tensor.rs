use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
enum Samples {
    U8(Buffer<u8>),
    Path(String),
}

fn main() {}

// advice: give it the same derives, or use `Buffer<T>`
// - String
// + Buffer<u32>
#[test]
fn mended() {
    assert!(matches!(imported::<Samples, u32>(&[2]), Samples::Path(path) if *path == [0, 1]));
}
