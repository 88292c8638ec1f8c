use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
#[dlpack(shape = [_, 3])]
enum Samples {
    U8(Buffer<u8>),
    F32(Buffer<f32>),
}

fn main() {}

// advice: move `shape` to the types that they hold
// - #[dlpack(shape = [_, 3])]
// +
// - Buffer<u8>
// + Rows<u8>
// - Buffer<f32>
// + Rows<f32>
// - fn main
// + #[derive(FromDlpack)] #[dlpack(shape = [_, 3])] struct Rows<T: Element>(#[dlpack(data)] Buffer<T>);
// + fn main
#[test]
fn mended() {
    assert!(matches!(imported::<Samples, f32>(&[2, 3]), Samples::F32(rows) if rows.0.len() == 6));
}
