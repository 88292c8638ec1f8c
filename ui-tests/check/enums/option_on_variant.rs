use dlpack_runtime::{Buffer, FromDlpack};

#[derive(FromDlpack)]
enum Samples {
    U8(#[dlpack(data)] Buffer<u8>),
    F32(Buffer<f32>),
}

fn main() {}

// advice: put them on the type that it holds
// - (#[dlpack(data)] Buffer<u8>)
// + (Row)
// - fn main
// + #[derive(FromDlpack)] #[dlpack(shape = [_])] struct Row(#[dlpack(data)] Buffer<u8>); fn main
#[test]
fn mended() {
    assert!(matches!(imported::<Samples, u8>(&[2]), Samples::U8(row) if *row.0 == [0, 1]));
}
