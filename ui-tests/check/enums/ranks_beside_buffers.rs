use dlpack_runtime::{Buffer, FromDlpack, IntoDlpack};

#[derive(IntoDlpack, FromDlpack)]
enum Elements {
    U8(Buffer<u8>),
    F32(Buffer<f32>),
}

#[derive(IntoDlpack, FromDlpack)]
#[dlpack(shape = [_, _])]
struct Matrix {
    #[dlpack(data)]
    elements: Elements,
}

fn main() {}

// advice: add a `#[dlpack(shape)]` field
// - elements: Elements,
// + elements: Elements, #[dlpack(shape)] shape: Vec<usize>,
#[test]
fn mended() {
    crosses::<Matrix, f32>(&[2, 3]);
}
